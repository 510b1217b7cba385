// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs the passes and repeats, and gathers their counts into rows. */
#include <sys/param.h>

#include "base/clock.h"
#include "base/failure.h"
#include "base/memory.h"
#include "cmd/stat/stat.h"
#include "machine/machine.h"
#include "output/file.h"

/* How long a batch keeps the counters under --scale, which multiplexes the batches. */
#define SLICE_NS (10 * NS_PER_MS)

/* One run of the command: batches[first] up to batches[last], and perhaps batches[0]. */
struct pass {
	struct stat_run *run;
	size_t first, last, current;
	struct watch watch;
	struct pmuraw_session *clock; /* times the target while batches take turns, or NULL */
	uint64_t elapsed_ns;
	bool cut_short; /* it was interrupted, and so is not like the other runs */
};

static void add_rows(struct stat_run *run, const struct pmuraw_event *event, size_t batch,
		     size_t index)
{
	for (size_t i = 0; i < run->nr_places; i++) {
		const struct place *place = run->places[i];

		run->rows = with_room(run->rows, run->nr_rows, sizeof(*run->rows));
		run->rows[run->nr_rows++] = (struct row){
			.event = event,
			.place = place,
			.batch = batch,
			.index = index,
			.absent = !machine_cpu(pmuraw_cpuset_next(&place->cpus, -1))->online,
			.fallback = event->kind == PMURAW_EVENT_CORE ? run->fallback : NULL,
		};
	}
}

/* In the order in which the events were asked for. */
static void make_rows(struct stat_run *run)
{
	for (size_t i = 0; i < pmuraw_events_count(run->events); i++) {
		const struct pmuraw_event *event = pmuraw_events_array(run->events)[i];

		for (size_t batch = 0; batch < run->nr_batches; batch++)
			for (size_t index = 0; index < run->batches[batch].count; index++)
				if (run->batches[batch].events[index] == event)
					add_rows(run, event, batch, index);
	}
}

static void add_sample(struct series *series, long double value)
{
	long double distance = value - series->mean;

	series->mean += distance / ++series->runs;
	series->squares += distance * (value - series->mean);
}

static bool is_multiplexed(const struct pass *pass)
{
	return pass->last > pass->first;
}

static uint64_t time_of_all_slices(const struct pass *pass, const struct place *place)
{
	uint64_t total = 0;

	for (size_t i = pass->first; i <= pass->last; i++) {
		const struct batch *batch = &pass->run->batches[i];
		uint64_t longest = 0;

		for (size_t index = 0; index < batch->count; index++) {
			struct pmuraw_count count;

			if (count_in_place(pass->run, batch->session, index, place, &count) &&
			    count.enabled_ns > longest)
				longest = count.enabled_ns;
		}
		total += longest;
	}
	return total;
}

/* The target also runs between two turns, for as long as changing the counters takes. */
static uint64_t time_of_whole_run(const struct pass *pass, const struct place *place)
{
	uint64_t slices_ns = time_of_all_slices(pass, place);
	struct pmuraw_count count;

	if (!pass->clock || !count_in_place(pass->run, pass->clock, 0, place, &count))
		return slices_ns;
	return MAX(slices_ns, count.enabled_ns);
}

/* What the row has counted since it was last gathered. */
static struct pmuraw_count take_progress(const struct pass *pass, struct row *row,
					 struct pmuraw_count now)
{
	struct pmuraw_count progress = now;

	if (row->batch && is_multiplexed(pass))
		now.enabled_ns = time_of_whole_run(pass, row->place);
	progress.value = now.value - row->previous.value;
	progress.enabled_ns = now.enabled_ns - row->previous.enabled_ns;
	progress.running_ns = now.running_ns - row->previous.running_ns;
	row->previous = now;

	if (progress.state & PMURAW_UNSUPPORTED)
		return progress;
	if (!progress.running_ns)
		progress.state |= PMURAW_NOT_COUNTED;
	else if (progress.running_ns < progress.enabled_ns)
		progress.state |= PMURAW_PARTIAL;
	return progress;
}

static void gather_row(const struct pass *pass, struct row *row, struct pmuraw_count now)
{
	uint64_t own_ns = now.enabled_ns - row->previous_own_ns;
	struct pmuraw_count count = take_progress(pass, row, now);
	/* Nothing happens on a CPU while it is offline, so scaling leaves that time out. */
	uint64_t covered_ns = count.state & PMURAW_OFFLINE ? own_ns : count.running_ns;
	unsigned int flawed = state_from_flaws(row->flaws, &count);
	long double value = count.value;

	if (pass->run->scale && covered_ns && covered_ns < count.enabled_ns) {
		value = value * count.enabled_ns / covered_ns;
		row->scaled = true;
	}
	pass->run->has_doubtful_zero |= flawed & PMURAW_NOT_COUNTED;
	count.state |= flawed;
	row->previous_own_ns = now.enabled_ns;
	row->has_run |= !(count.state & PMURAW_NO_VALUE);
	row->was_idle |= !(count.state & PMURAW_UNSUPPORTED) && !count.enabled_ns;
	row->has_moved |= count.value != 0;
	add_sample(&row->values, value);
	if (now.fallback && !row->fallback)
		row->fallback = format("%s", now.fallback);

	count.state |= row->count.state |
		       (pass->cut_short && !(count.state & PMURAW_NO_VALUE) ? PMURAW_PARTIAL : 0);
	count.erratum = now.erratum ?: row->count.erratum;
	count.enabled_ns += row->count.enabled_ns;
	count.running_ns += row->count.running_ns;
	row->count = count;
}

static void gather(struct pass *pass)
{
	struct stat_run *run = pass->run;

	for (size_t i = 0; i < run->nr_batches; i++)
		if (run->batches[i].session)
			check(pmuraw_session_read(run->batches[i].session));
	if (pass->clock)
		check(pmuraw_session_read(pass->clock));

	for (struct row *row = run->rows; row < run->rows + run->nr_rows; row++) {
		const struct pmuraw_session *session = run->batches[row->batch].session;
		struct pmuraw_count count;
		bool is_there;

		if (!session)
			continue;
		is_there = count_in_place(run, session, row->index, row->place, &count);
		row->absent = !is_there && !row->values.runs;
		if (!is_there)
			continue;

		/* An interrupted run is used only if the row has no complete one. */
		if (pass->cut_short && row->values.runs) {
			run->dropped_interrupted_run = true;
			continue;
		}
		run->has_interrupted_run |= pass->cut_short;
		gather_row(pass, row,
			   is_time(row->event) ?
				   read_time(run, row, &pass->watch, pass->elapsed_ns) :
				   count);
	}
}

static void print_interval(struct pass *pass, uint64_t *since_ns)
{
	struct stat_run *run = pass->run;
	uint64_t now = now_ns();

	run->elapsed_ns = (struct series){ .runs = 1, .mean = now - *since_ns };
	*since_ns = now;
	pass->elapsed_ns = now - pass->watch.start_ns;
	run->interrupted = pass->watch.interrupted;
	gather(pass);
	print_rows(run, pass->elapsed_ns);
	fflush(run->output);
	output_publish();

	for (struct row *row = run->rows; row < run->rows + run->nr_rows; row++) {
		row->count = (struct pmuraw_count){ 0 };
		row->values = (struct series){ 0 };
		row->scaled = false;
	}
}

static struct pmuraw_target target_of(const struct pass *pass, enum pmuraw_backend backend)
{
	const struct stat_run *run = pass->run;
	struct pmuraw_target target = counts_command(&run->options) ? watch_target(&pass->watch) :
								      running_target(&run->options);

	target.backend = backend;
	if (run->no_inherit)
		target.flags &= ~PMURAW_INHERIT;
	return target;
}

/* A kernel without perf_event has no such clock, but there a turn ends with one call to each CPU. */
static void open_clock(struct pass *pass)
{
	struct pmuraw_target target = target_of(pass, PMURAW_BACKEND_PERF);
	const struct pmuraw_event *clock = machine_event("task-clock:u");

	pmuraw_session_open(&clock, 1, &target, &pass->clock);
	watch_add_session(&pass->watch, pass->clock);
}

static void open_batch(struct pass *pass, size_t i)
{
	struct batch *batch = &pass->run->batches[i];
	struct pmuraw_target target = target_of(pass, backend_to_ask(pass->run));

	if (i && is_multiplexed(pass))
		target.flags |= PMURAW_YIELD;
	/* The later batches first run after the command's exec. */
	if (i > pass->first)
		target.flags &= ~PMURAW_ON_EXEC;
	if (batch->count)
		check(pmuraw_session_open(batch->events, batch->count, &target, &batch->session));
	watch_add_session(&pass->watch, batch->session);
}

static void switch_session(struct pmuraw_session *session, bool on)
{
	if (session)
		check(on ? pmuraw_session_start(session) : pmuraw_session_stop(session));
}

static void switch_batch(const struct pass *pass, size_t i, bool on)
{
	switch_session(pass->run->batches[i].session, on);
}

static void rotate_batches(struct pass *pass)
{
	switch_batch(pass, pass->current, false);
	pass->current = pass->current == pass->last ? pass->first : pass->current + 1;
	switch_batch(pass, pass->current, true);
}

/* Returns when the last interval began. */
static uint64_t wait_for_end(struct pass *pass)
{
	uint64_t interval = pass->run->interval_ns, since = pass->watch.start_ns;
	uint64_t print_at = interval ? since + interval : FOREVER;
	uint64_t rotate_at = is_multiplexed(pass) ? since + SLICE_NS : FOREVER;

	while (!watch_wait(&pass->watch, print_at < rotate_at ? print_at : rotate_at)) {
		if (interval && now_ns() >= print_at) {
			print_interval(pass, &since);
			print_at += interval * (1 + (now_ns() - print_at) / interval);
		}
		if (now_ns() >= rotate_at) {
			rotate_batches(pass);
			rotate_at = now_ns() + SLICE_NS;
		}
	}
	return since;
}

static void close_batches(struct stat_run *run)
{
	for (size_t i = 0; i < run->nr_batches; i++) {
		pmuraw_session_close(run->batches[i].session);
		run->batches[i].session = NULL;
	}
	for (size_t i = 0; i < run->nr_rows; i++) {
		run->rows[i].previous = (struct pmuraw_count){ 0 };
		run->rows[i].previous_own_ns = 0;
	}
}

static size_t nr_runs(const struct stat_run *run)
{
	return (run->options.repeats ? run->options.repeats : 1) *
	       (run->scale ? 1 : nr_passes(run));
}

/* A command's times are known only once it has ended. */
static void finish_run(struct pass *pass)
{
	struct stat_run *run = pass->run;

	pass->elapsed_ns = now_ns() - pass->watch.start_ns;
	pass->cut_short = pass->watch.interrupted && nr_runs(run) > 1;
	if (!pass->cut_short || !run->elapsed_ns.runs)
		add_sample(&run->elapsed_ns, pass->elapsed_ns);
	watch_finish(&pass->watch);
	gather(pass);
}

/* The events that need no counter go with the first pass. */
static int run_pass(struct stat_run *run, size_t first, size_t last)
{
	struct pass pass = { .run = run, .first = first, .last = last, .current = first };
	uint64_t since;

	rewind_input();
	watch_prepare(&pass.watch, &run->options);
	for (size_t i = first == 1 ? 0 : first; i <= last; i++)
		open_batch(&pass, i);
	if (is_multiplexed(&pass))
		open_clock(&pass);

	start_times(run);
	switch_batch(&pass, 0, true);
	switch_batch(&pass, first, true);
	switch_session(pass.clock, true);
	watch_start(&pass.watch);
	since = wait_for_end(&pass);
	switch_session(pass.clock, false);
	switch_batch(&pass, pass.current, false);
	switch_batch(&pass, 0, false);

	if (run->interval_ns) {
		print_interval(&pass, &since);
		watch_finish(&pass.watch);
	} else {
		finish_run(&pass);
	}
	close_batches(run);
	pmuraw_session_close(pass.clock);
	run->interrupted = pass.watch.interrupted;
	return pass.watch.status;
}

static void find_flaws_of_batch(struct stat_run *run, const struct batch *batch)
{
	for (size_t i = 0; i < batch->count; i++) {
		struct perf_flaws flaws =
			find_perf_flaws((struct event_set){ batch->events, batch->count }, i);

		for (size_t n = 0; (flaws.unfiltered || flaws.exclusive) && n < run->nr_rows; n++)
			if (run->rows[n].event == batch->events[i])
				run->rows[n].flaws = flaws;
	}
}

int measure(struct stat_run *run)
{
	size_t passes = nr_passes(run), runs = run->scale ? 1 : passes;
	int status = 0;

	make_places(run);
	make_metric_rows(run);
	make_rows(run);
	for (size_t i = 1; run->backend == PMURAW_BACKEND_PERF && i < run->nr_batches; i++)
		find_flaws_of_batch(run, &run->batches[i]);
	for (size_t i = 0; i < nr_runs(run) && !run->interrupted; i++) {
		size_t first = 1 + i % runs;
		int ended_with = run_pass(run, first, run->scale ? passes : first);

		if (i && ended_with != status && !run->interrupted)
			note("the command's exit status was %d in this run and %d in an earlier one, so the runs may not be comparable",
			     ended_with, status);
		status = ended_with ? ended_with : status;
	}

	if ((!discard_false_zeros(run) || has_only_obstacles(run)) && !status)
		status = STATUS_CANNOT;
	if (run->interval_ns)
		return status;

	/* Ctrl-C may have come before a pass. */
	for (struct row *row = run->rows; row < run->rows + run->nr_rows; row++)
		if (!row->values.runs)
			row->count = (struct pmuraw_count){ .state = PMURAW_NOT_COUNTED,
							    .backend = run->backend };
	print_rows(run, 0);
	return status;
}
