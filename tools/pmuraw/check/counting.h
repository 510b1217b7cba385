/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Counts a workload at two lengths, and takes the difference, so that the code around the
 * workload cancels. Interrupts only add to a count, so the least of several runs is used.
 */
#ifndef PMURAW_CHECK_COUNTING_H
#define PMURAW_CHECK_COUNTING_H

#include "check/sessions.h"
#include "check/workloads.h"

/* A pipeline may count this many events on either side of a read of the counter. */
#define PIPELINE_SLACK 4
#define MAX_COUNTED_EVENTS 16
#define MAX_RUNS 15
/* Each further attempt at a measurement has this many more runs at each length. */
#define MORE_RUNS 4

/* A running session, which ends with the test case. */
struct counting {
	struct test_case *test;
	struct pmuraw_session *session;
	const struct pmuraw_event *const *events;
	size_t count;
	unsigned int runs; /* at each length; it may be raised */
};

/* The longer run minus the shorter. */
struct count_delta {
	int64_t rounds, events;
	/*
	 * Twice the sum, over both lengths, of the median run minus the least; and where the cores
	 * count interrupts, a run's share of them, since the least run has had no more than that.
	 */
	int64_t noise;
	/* The most that two runs of one length, or two gaps between runs, differed by. */
	int64_t spread;
	int64_t longer; /* the least that a longer run counted, with the code around it */
};

/* Of one event: each of the shorter runs, and each of the longer. */
struct run_counts {
	int64_t at_length[2][MAX_RUNS];
};

/* Without its modifiers. */
const char *bare_name(const struct pmuraw_event *event);

/* These skip if the CPU lacks one of the events, or there is no counter for it. */
struct pmuraw_events *countable_events(struct test_case *test, const char *list);
struct counting *start_counting(struct test_case *test, enum pmuraw_backend backend,
				const char *list);
struct counting *start_counting_on(struct test_case *test, struct pmuraw_target target,
				   const char *list);
struct counting *start_counting_events(struct test_case *test, struct pmuraw_target target,
				       struct event_set events);
/* Releases its counters before the test case ends. */
void stop_counting(struct counting *counting);
/* Skips if a count was disturbed or cut short. */
void need_exact(struct counting *counting);
/* Ends a check that a dead counter would pass. Skips if an event is still 0 after @cause has run. */
void need_nonzero(struct counting *counting, const struct workload *cause);
/* Skips on a multithreaded core, where CPU_CYCLES and the cycle counter may differ. */
void need_whole_core(struct test_case *test);

unsigned int usual_runs(const struct test_case *test);
/* For the shorter run. It varies with the seed. */
uint64_t choose_rounds(struct test_case *test, const struct workload *workload);
/* Sorts @counts. The longer runs had @rounds more than the shorter, and all had @interrupts. */
struct count_delta delta_of_runs(struct run_counts *counts, size_t runs, uint64_t rounds,
				 int64_t interrupts);
/* Those of the test's CPU so far; 0 where an interrupt adds nothing to a count of user space. */
int64_t counted_interrupts(const struct test_case *test);
/* Whether the noise could hide an error of 1%. */
bool is_too_noisy(const struct count_delta *delta, int64_t expected);

/* These fill in a delta for each event. */
void measure_deltas_at(struct counting *counting, const struct workload *workload, uint64_t rounds,
		       struct count_delta *deltas);
void measure_deltas(struct counting *counting, const struct workload *workload,
		    struct count_delta *deltas);
struct count_delta measure_delta(struct test_case *test, const char *event,
				 const struct workload *workload);
/* Has the next comparison keep @delta, of @event, for each round of @workload. */
void measuring_delta(struct test_case *test, const struct count_delta *delta, const char *event,
		     const struct workload *workload);
/*
 * For an event whose count is the same in every run of @workload. If @spread is more than
 * unseen interrupts explain, this looks at many single runs, and fails if several stand out.
 */
void expect_repeatable(struct counting *counting, const struct workload *workload, int64_t spread);

#endif /* PMURAW_VALIDATE_MEASURE_H */
