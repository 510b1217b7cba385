// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/file.h"
#include "base/scratch.h"
#include "check/counting.h"
#include "check/interrupts.h"
#include "machine/arch.h"
#include "output/names.h"

#include <pmuraw-inline.h>
#include <sys/param.h>

/* Instructions in the shorter run. The longer has three times as many. */
#define USUAL_LENGTH 50000
#define QUICK_LENGTH 6000

/* What one interrupt may add to a count: its own events, and those filtered at the wrong level. */
#define EVENTS_PER_INTERRUPT 64
/* Firmware and hypervisors take interrupts that the kernel does not count. */
#define UNSEEN_INTERRUPTS 2
#define MAX_SINGLE_RUNS 200

const char *bare_name(const struct pmuraw_event *event)
{
	return scratch_format("%.*s", (int)strcspn(event->name, ":"), event->name);
}

struct pmuraw_events *countable_events(struct test_case *test, const char *list)
{
	struct pmuraw_events *events = test_events(test, "%s", list);

	for (size_t i = 0; i < pmuraw_events_count(events); i++) {
		const struct pmuraw_event *event = pmuraw_events_array(events)[i];

		if (pmuraw_event_support(event, test->cpu, NULL) == PMURAW_SUPPORT_NO)
			test_skip(test, "this CPU does not advertise %s", bare_name(event));
	}
	return events;
}

unsigned int usual_runs(const struct test_case *test)
{
	return (unsigned int)test_size(test, 5, 3);
}

struct counting *start_counting_events(struct test_case *test, struct pmuraw_target target,
				       struct event_set events)
{
	struct counting *counting = test_allocate(test, 1, sizeof(*counting));

	*counting = (struct counting){ test, test_session_of(test, events, target), events.items,
				       events.count, usual_runs(test) };
	for (size_t i = 0; i < counting->count; i++)
		if (pmuraw_session_count(counting->session, i, PMURAW_ALL_CPUS)->state &
		    PMURAW_UNSUPPORTED)
			test_skip(test, "this CPU does not advertise %s",
				  bare_name(counting->events[i]));
	test_need(test, pmuraw_session_start(counting->session));
	return counting;
}

struct counting *start_counting_on(struct test_case *test, struct pmuraw_target target,
				   const char *list)
{
	return start_counting_events(test, target, all_of(countable_events(test, list)));
}

struct counting *start_counting(struct test_case *test, enum pmuraw_backend backend,
				const char *list)
{
	return start_counting_on(test, this_thread(test, backend), list);
}

void stop_counting(struct counting *counting)
{
	test_release(counting->test, counting->session);
}

void need_exact(struct counting *counting)
{
	test_need(counting->test, pmuraw_session_read(counting->session));
	for (size_t i = 0; i < counting->count; i++) {
		unsigned int state =
			pmuraw_session_count(counting->session, i, PMURAW_ALL_CPUS)->state;

		if (state & PMURAW_INEXACT)
			test_skip(counting->test,
				  "the count of %s is marked '%s', and so cannot be checked",
				  counting->events[i]->name, state_name(state & PMURAW_INEXACT));
	}
}

void need_whole_core(struct test_case *test)
{
	char *siblings = read_system_line(
		"/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", test->cpu);
	bool shared = siblings && strpbrk(siblings, ",-");

	free(siblings);
	if (shared)
		test_skip(test, "this CPU shares its core, and so its cycles, with another thread");
}

/* What an event's counter read before a run, and after it. */
struct run_ends {
	int64_t before, after;
};

/* Not inlined, so that runs of both lengths execute the same instructions around the workload. */
static __attribute__((noinline)) void count_run(struct counting *counting,
						const struct workload *workload, uint64_t rounds,
						void *memory, struct run_ends *ends)
{
	for (size_t i = 0; i < counting->count; i++)
		ends[i].before = (int64_t)pmuraw_session_value(counting->session, i);
	workload->run(rounds, memory);
	for (size_t i = 0; i < counting->count; i++)
		ends[i].after = (int64_t)pmuraw_session_value(counting->session, i);
}

static void *memory_for(struct test_case *test, const struct workload *workload)
{
	if (!workload->run)
		test_skip(test, "this CPU's architecture has no workload of %s", workload->name);
	if (workload_obstacle(workload))
		test_skip(test, "%s", workload_obstacle(workload));
	return workload_memory(workload);
}

static uint64_t short_rounds(const struct test_case *test, const struct workload *workload)
{
	return test_size(test, USUAL_LENGTH, QUICK_LENGTH) / workload_cost(workload);
}

void need_nonzero(struct counting *counting, const struct workload *cause)
{
	struct test_case *test = counting->test;

	for (size_t i = 0; i < counting->count; i++) {
		if (pmuraw_session_value(counting->session, i))
			continue;
		cause->run(3 * short_rounds(test, cause), memory_for(test, cause));
		if (!pmuraw_session_value(counting->session, i))
			test_skip(test, "%s never counted on this CPU, even in %s",
				  bare_name(counting->events[i]), cause->name);
	}
}

uint64_t choose_rounds(struct test_case *test, const struct workload *workload)
{
	uint64_t rounds = short_rounds(test, workload);

	return rounds + test_random(test) % (rounds / 8 + 1);
}

struct count_delta delta_of_runs(struct run_counts *counts, size_t runs, uint64_t rounds,
				 int64_t interrupts)
{
	int64_t *shorter = counts->at_length[0], *longer = counts->at_length[1];
	int64_t medians = percentile(shorter, runs, 50) + percentile(longer, runs, 50);

	return (struct count_delta){
		.rounds = (int64_t)rounds,
		.events = longer[0] - shorter[0],
		.noise = 2 * (medians - shorter[0] - longer[0]) + interrupts / (int64_t)runs,
		.spread = MAX(shorter[runs - 1] - shorter[0], longer[runs - 1] - longer[0]),
		.longer = longer[0],
	};
}

bool is_too_noisy(const struct count_delta *delta, int64_t expected)
{
	return delta->noise > MAX(expected, delta->rounds) / 100;
}

int64_t counted_interrupts(const struct test_case *test)
{
	return host_arch()->counts_interrupts ? count_interrupts(test->cpu, NULL).here : 0;
}

/* What was counted between runs. A sporadic error may fall there, and leave every run right. */
struct gaps {
	int64_t last_read, least, most;
};

static void add_gap(struct gaps *gaps, struct run_ends run)
{
	gaps->least = MIN(gaps->least, run.before - gaps->last_read);
	gaps->most = MAX(gaps->most, run.before - gaps->last_read);
	gaps->last_read = run.after;
}

void measure_deltas_at(struct counting *counting, const struct workload *workload, uint64_t rounds,
		       struct count_delta *deltas)
{
	size_t runs = MIN(counting->runs, MAX_RUNS), events = counting->count;
	struct run_ends ends[MAX_COUNTED_EVENTS];
	struct run_counts seen[MAX_COUNTED_EVENTS];
	struct gaps gaps[MAX_COUNTED_EVENTS];
	void *memory = memory_for(counting->test, workload);
	int64_t interrupts = -counted_interrupts(counting->test);

	/* The first run faults its pages in, and trains the predictors. */
	count_run(counting, workload, 3 * rounds, memory, ends);
	for (size_t i = 0; i < events; i++)
		gaps[i] = (struct gaps){ ends[i].after, INT64_MAX, 0 };
	for (size_t run = 0; run < 2 * runs; run++) {
		count_run(counting, workload, run % 2 ? 3 * rounds : rounds, memory, ends);
		for (size_t i = 0; i < events; i++) {
			seen[i].at_length[run % 2][run / 2] = ends[i].after - ends[i].before;
			add_gap(&gaps[i], ends[i]);
		}
	}
	interrupts += counted_interrupts(counting->test);
	need_exact(counting);
	for (size_t i = 0; i < events; i++) {
		deltas[i] = delta_of_runs(&seen[i], runs, 2 * rounds, interrupts);
		deltas[i].spread = MAX(deltas[i].spread, gaps[i].most - gaps[i].least);
	}
}

void measure_deltas(struct counting *counting, const struct workload *workload,
		    struct count_delta *deltas)
{
	measure_deltas_at(counting, workload, choose_rounds(counting->test, workload), deltas);
}

struct count_delta measure_delta(struct test_case *test, const char *event,
				 const struct workload *workload)
{
	struct counting *counting = start_counting(test, test->backend, event);
	struct count_delta deltas[MAX_COUNTED_EVENTS] = { 0 };

	measure_deltas(counting, workload, deltas);
	stop_counting(counting);
	return deltas[0];
}

void measuring_delta(struct test_case *test, const struct count_delta *delta, const char *event,
		     const struct workload *workload)
{
	int64_t chance = workload->random ? sampling_noise(llabs(delta->events)) : 0;

	test_measuring(test, delta->rounds, delta->noise + PIPELINE_SLACK + chance,
		       "%s per round of %s", event, workload->name);
}

struct single_runs {
	size_t count;
	int64_t events[MAX_SINGLE_RUNS], interrupts[MAX_SINGLE_RUNS];
};

static void count_single_runs(struct counting *counting, const struct workload *workload,
			      struct single_runs *runs)
{
	struct test_case *test = counting->test;
	int64_t before = count_interrupts(test->cpu, NULL).here;
	struct run_ends ends[MAX_COUNTED_EVENTS] = { 0 };

	runs->count = test_size(test, MAX_SINGLE_RUNS, 24);
	for (size_t i = 0; i < runs->count; i++) {
		struct interrupt_counts after;

		count_run(counting, workload, 3 * short_rounds(test, workload),
			  memory_for(test, workload), ends);
		after = count_interrupts(test->cpu, NULL);
		if (!after.lines)
			test_skip(
				test,
				"the runs differ, and without /proc/interrupts the cause is unknown");
		runs->events[i] = ends[0].after - ends[0].before;
		runs->interrupts[i] = after.here - before;
		before = after.here;
	}
	need_exact(counting);
}

static int64_t allowance(int64_t interrupts)
{
	return (interrupts + UNSEEN_INTERRUPTS) * EVENTS_PER_INTERRUPT;
}

/* One run may stand out: Arm permits a miscount in a rare case that does not repeat (D13.2.2). */
void expect_repeatable(struct counting *counting, const struct workload *workload, int64_t spread)
{
	const char *name = counting->events[0]->name;
	struct test_case *test = counting->test;
	struct single_runs runs, sorted;
	size_t outliers = 0, example = 0;
	int64_t median, least;

	if (spread <= allowance(0))
		return;
	count_single_runs(counting, workload, &runs);
	sorted = runs;
	median = percentile(sorted.events, runs.count, 50);
	/* The median run may have had as many interrupts as any. */
	least = median - allowance(percentile(sorted.interrupts, runs.count, 100));
	for (size_t i = 0; i < runs.count; i++) {
		if (runs.events[i] < least ||
		    runs.events[i] > median + allowance(runs.interrupts[i])) {
			outliers++;
			example = i;
		}
	}
	test_measured(test, (struct reading){ (double)outliers, 0, 1, 1 },
		      "identical runs in which %s stood out", name);
	if (outliers < 2)
		return;
	test_cause(test, "%s miscounts now and then", bare_name(counting->events[0]));
	expect_in_range(test, runs.events[example], least,
			median + allowance(runs.interrupts[example]),
			"%s stood out in %zu of %zu identical runs of %s, as in one with %" PRId64
			" interrupts",
			name, outliers, runs.count, workload->name, runs.interrupts[example]);
}
