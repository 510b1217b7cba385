// SPDX-License-Identifier: GPL-2.0-or-later
/* Has the two back ends count the same thing on different counters, or in separate runs. */
#include "base/failure.h"
#include "base/memory.h"
#include "cmd/compare/compare.h"
#include "machine/arch.h"
#include "machine/machine.h"

/* If the module cannot count, the reason is kept and perf counts alone. */
static void open_raw(struct pair *pair, struct compare_run *run, struct pmuraw_target *target)
{
	struct pmuraw_session *blocker = NULL;
	int err = 0;

	/* Holding the first free counters for a moment leaves them to perf. */
	target->backend = PMURAW_BACKEND_RAW;
	if (run->swap)
		err = pmuraw_session_open(pair->events, pair->nr_events, target, &blocker);
	if (!err)
		err = pmuraw_session_open(pair->events, pair->nr_events, target,
					  &pair->sessions[RAW]);
	pmuraw_session_close(blocker);

	if (run->options.backend == PMURAW_BACKEND_RAW || is_bad_request(err))
		check(err);
	if (!err)
		return;

	pair->fallback = format("%s", pmuraw_error());
	/* Without a raw side, perf needs no run of its own. */
	if (!pair->counts_now[PERF])
		run->turn = PERF;
	pair->counts_now[PERF] = true;
}

static void open_perf(struct pair *pair, struct pmuraw_target *target)
{
	const struct pmuraw_event *migrations = machine_event("cpu-migrations");
	struct pmuraw_target ranked;

	target->backend = PMURAW_BACKEND_PERF;
	ranked = *target;
	ranked.flags |= pair->perf_flags;
	check(pmuraw_session_open(pair->events, pair->nr_events, &ranked, &pair->sessions[PERF]));

	/* They happen in the kernel, which not every user may count. */
	if (!target->cpus)
		pmuraw_session_open(&migrations, 1, target, &pair->migrations);
}

static bool has_both_backends(void)
{
	bool raw = false, perf = false;

	pmuraw_for_each_cpu(cpu, pmuraw_machine_online(machine())) {
		raw |= machine_cpu(cpu)->mode != PMURAW_MODE_NONE;
		perf |= machine_cpu(cpu)->perf_pmu != NULL;
	}
	return raw && perf;
}

/* An event that the raw side does not count on this CPU is in nobody's way. */
static bool counted_together(struct pmuraw_session *const sessions[NR_SIDES], size_t event)
{
	const struct pmuraw_count *raw =
		pmuraw_session_count(sessions[RAW], event, PMURAW_ALL_CPUS);
	const struct pmuraw_count *perf =
		pmuraw_session_count(sessions[PERF], event, PMURAW_ALL_CPUS);

	return !raw->running_ns ||
	       (raw->mode == PMURAW_MODE_SHARED && !(raw->state & PMURAW_LOST) &&
		perf->running_ns && perf->running_ns == perf->enabled_ns);
}

/* They cannot if an event needs owner mode, or if both need the same fixed counter. */
static bool can_count_together(const struct pmuraw_event *const *events, size_t nr_events)
{
	struct pmuraw_target perf = { .size = sizeof(perf), .backend = PMURAW_BACKEND_PERF };
	struct pmuraw_target raw = { .size = sizeof(raw), .backend = PMURAW_BACKEND_RAW };
	struct pmuraw_session *sessions[NR_SIDES] = { NULL };
	bool together = !pmuraw_session_open(events, nr_events, &perf, &sessions[PERF]) &&
			!pmuraw_session_open(events, nr_events, &raw, &sessions[RAW]);

	for_each_side(id)
		together = together && !pmuraw_session_start(sessions[id]);
	for_each_side(id)
		together = together && !pmuraw_session_read(sessions[id]);
	for (size_t i = 0; i < nr_events; i++)
		together = together && counted_together(sessions, i);
	for_each_side(id)
		pmuraw_session_close(sessions[id]);
	return together;
}

void plan_turns(struct compare_run *run, struct event_set events)
{
	const struct arch *arch = host_arch();

	run->takes_turns =
		has_both_backends() && run->options.backend == PMURAW_BACKEND_AUTO &&
		((arch->excludes_perf && arch->excludes_perf()) ||
		 (arch->locks_out_perf && !can_count_together(events.items, events.count)) ||
		 doubles_clash_in_perf(events));
}

static bool lacks_perf_side(const struct pair *pair, const struct compare_run *run)
{
	return run->options.backend != PMURAW_BACKEND_RAW && pair->counts_now[PERF] &&
	       !pair->sessions[PERF];
}

void pair_open(struct pair *pair, struct compare_run *run, const struct pmuraw_event *const *events,
	       size_t nr_events, struct pmuraw_target target)
{
	*pair = (struct pair){ .events = events, .nr_events = nr_events };
	for_each_side(id)
		pair->counts_now[id] = !run->takes_turns || id == run->turn;
	if (run->swap && host_arch()->perf_reassigns)
		pair->perf_flags = PMURAW_PINNED;

	if (host_arch()->locks_out_perf && lacks_perf_side(pair, run))
		open_perf(pair, &target);
	if (run->options.backend != PMURAW_BACKEND_PERF && pair->counts_now[RAW])
		open_raw(pair, run, &target);
	if (lacks_perf_side(pair, run))
		open_perf(pair, &target);
	if (pair->migrations)
		check(pmuraw_session_start(pair->migrations));
}

void pair_enable(const struct pair *pair, enum side_id id, bool on)
{
	if (pair->sessions[id])
		check(on ? pmuraw_session_start(pair->sessions[id]) :
			   pmuraw_session_stop(pair->sessions[id]));
}

void pair_read(const struct pair *pair, enum side_id id)
{
	if (pair->sessions[id])
		check(pmuraw_session_read(pair->sessions[id]));
}

void pair_describe(const struct pair *pair, size_t event, int cpu, struct comparison *row)
{
	for_each_side(id) {
		const struct pmuraw_count *count =
			pair->sessions[id] ? pmuraw_session_count(pair->sessions[id], event, cpu) :
					     NULL;
		struct side *side = &row->sides[id];
		unsigned int earlier = side->count.state;

		if (!pair->counts_now[id])
			continue;
		side->present = count && !(count->state & PMURAW_UNSUPPORTED);
		if (!side->present)
			continue;
		side->count = *count;
		side->count.state |= earlier;
		if (id == PERF && count->enabled_ns)
			side->count.state |= state_from_flaws(row->perf_flaws, count);
		side->located = id == RAW;
		side->knows_migrations = id == RAW && cpu == PMURAW_ALL_CPUS;
	}

	if (pair->fallback && !row->fallback)
		row->fallback = format("%s", pair->fallback);
	if (pair->migrations && !pmuraw_session_read(pair->migrations)) {
		const struct pmuraw_count *count =
			pmuraw_session_count(pair->migrations, 0, PMURAW_ALL_CPUS);

		row->sides[PERF].count.migrations = count->value;
		row->sides[PERF].knows_migrations = !(count->state & PMURAW_NO_VALUE);
	}
}

/* The counters that the same events get from perf when this thread asks for them on @cpu. */
static bool find_perf_counters(const struct pair *pair, int cpu, struct running_counters *running)
{
	struct pmuraw_target target = { .size = sizeof(target),
					.backend = PMURAW_BACKEND_PERF,
					.flags = pair->perf_flags };
	struct pmuraw_cpuset allowed = allowed_cpus(), here = only_cpu(cpu);
	struct pmuraw_session *session = NULL;
	struct running_counters before;
	bool seen = run_on(&here) && host_arch()->read_running(cpu, &before) &&
		    !pmuraw_session_open(pair->events, pair->nr_events, &target, &session) &&
		    !pmuraw_session_start(session) && host_arch()->read_running(cpu, running);

	if (seen)
		running->enabled &= ~before.enabled;
	pmuraw_session_close(session);
	run_on(&allowed);
	return seen;
}

/* With @exact, only a counter of the event number that the raw side has. */
static void match_counter(struct comparison *row, struct running_counters *running, int cpu,
			  bool exact)
{
	struct side *perf = &row->sides[PERF];
	uint64_t code;

	pmuraw_event_support(row->event, cpu, &code);
	for (unsigned int i = 0; i < MAX_COUNTERS && perf->present && !perf->located; i++) {
		unsigned int n = (running->first_choice + i) % MAX_COUNTERS;

		if (!(running->enabled & BIT(n)) || (exact && running->events[n] != code))
			continue;
		running->enabled &= ~BIT(n);
		perf->located = true;
		perf->count.counter = (int)n;
		perf->count.programmed = running->types[n];
	}
}

static bool shares_with_perf(const struct comparison *row, int cpu)
{
	return !row->took_turns && (machine_cpu(cpu)->mode == PMURAW_MODE_SHARED ||
				    row->sides[RAW].count.mode == PMURAW_MODE_SHARED);
}

void pair_locate_perf(struct pair *pair, struct comparison *rows, int cpu)
{
	struct running_counters running;

	pmuraw_session_close(pair->sessions[PERF]);
	pair->sessions[PERF] = NULL;
	if (!shares_with_perf(rows, cpu) || !host_arch()->read_running ||
	    !find_perf_counters(pair, cpu, &running))
		return;

	for (size_t i = 0; i < pair->nr_events; i++)
		match_counter(&rows[i], &running, cpu, true);
	for (size_t i = 0; i < pair->nr_events; i++)
		match_counter(&rows[i], &running, cpu, false);
}

void pair_close(struct pair *pair)
{
	pmuraw_session_close(pair->migrations);
	pmuraw_session_close(pair->sessions[PERF]);
	pmuraw_session_close(pair->sessions[RAW]);
	free(pair->fallback);
}
