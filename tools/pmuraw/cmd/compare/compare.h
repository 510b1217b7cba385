/* SPDX-License-Identifier: GPL-2.0-or-later */
/* pmuraw compare: one run, and its rows. A row is one event on one type of core. */
#ifndef PMURAW_COMPARE_H
#define PMURAW_COMPARE_H

#include "cli/options.h"
#include "cmd/compare/verdict.h"
#include "cmd/compare/workloads.h"
#include "formats/reference/reference.h"
#include "machine/perf-flaws.h"

enum side_id { RAW, PERF, NR_SIDES };

#define for_each_side(id) for (enum side_id id = RAW; id < NR_SIDES; id++)

/* How many fell into one repeat. A workload's count is a longer run less a shorter one. */
struct interrupts {
	int64_t added, subtracted;
};

struct side {
	bool present;
	int64_t *values; /* one for each repeat */
	struct interrupts *interrupts; /* likewise; 0 unless they add to this event */
	struct pmuraw_count count; /* of the last repeat, with the states of all repeats */
	/* perf_event reports neither its counter nor migrations; these say if they were found out: */
	bool located;
	bool knows_migrations;
};

/* A row compared with the reference file. */
struct reference_match {
	const char *source; /* the file's name for the count, or NULL if it has none to use */
	uint64_t value, noise;
	double tolerance; /* percent */
	enum verdict verdict;
	char *remark;
};

struct comparison {
	const struct pmuraw_event *event;
	struct pmuraw_cpuset cpus;
	bool has_expected;
	uint64_t expected;
	size_t runs;
	struct side sides[NR_SIDES];
	char *fallback; /* why there is no raw side, or NULL */
	struct perf_flaws perf_flaws;
	uint64_t allowance;
	bool counts_task_kernel; /* kernel events of tasks, which each side starts and stops counting at different points */
	bool took_turns; /* each side had runs of its own */
	bool separate_runs; /* the sides counted the same command or time span, but not the same run */

	size_t typical_run; /* the one whose counts are shown */
	enum verdict verdict;
	uint64_t noise;
	const char *blame; /* "raw", "perf", "both", or NULL */
	char *cause;
	json_t *attribution; /* of a mismatch, as machine/layer.h says; or NULL */
	struct reference_match reference;
};

struct compare_run {
	struct options options;
	const struct workload *workload;
	uint64_t rounds;
	bool swap, has_expected;
	uint64_t expected;
	unsigned int repeats;
	bool takes_turns; /* each side needs a run of its own */
	enum side_id turn; /* the side that counts in this run, if so */

	const char *reference_path;
	struct reference *reference; /* NULL unless one is given */
	unsigned int dump;
	bool has_tolerance;
	double tolerance;

	struct pmuraw_events *events;
	size_t nr_rows;
	struct comparison *rows;
};

static inline int first_cpu(const struct comparison *row)
{
	return pmuraw_cpuset_next(&row->cpus, -1);
}

/* The side that is compared with a reference. */
static inline const struct side *main_side(const struct comparison *row)
{
	return &row->sides[row->sides[RAW].present ? RAW : PERF];
}

/* pair.c: a raw and a perf session of the same events and target. */
struct pair {
	bool counts_now[NR_SIDES]; /* in this run */
	const struct pmuraw_event *const *events;
	size_t nr_events;
	unsigned int perf_flags; /* for the target of perf's side */
	struct pmuraw_session *sessions[NR_SIDES]; /* NULL for a side that is absent */
	struct pmuraw_session *migrations; /* as perf counts them */
	char *fallback; /* why the module refused, or NULL */
};

/* Sets @run->takes_turns, by trying @events on the calling thread's CPU. */
void plan_turns(struct compare_run *run, struct event_set events);

#define for_each_turn(run) \
	for ((run)->turn = RAW; (run)->turn <= ((run)->takes_turns ? PERF : RAW); (run)->turn++)

void pair_open(struct pair *pair, struct compare_run *run, const struct pmuraw_event *const *events,
	       size_t nr_events, struct pmuraw_target target);
void pair_enable(const struct pair *pair, enum side_id id, bool on);
void pair_read(const struct pair *pair, enum side_id id);
/* Notes each side's state in @row, for the event and CPU; the caller notes the values. */
void pair_describe(const struct pair *pair, size_t event, int cpu, struct comparison *row);
/* Finds perf's counters for @rows, which are one for each event, and ends perf's session. */
void pair_locate_perf(struct pair *pair, struct comparison *rows, int cpu);
void pair_close(struct pair *pair);

/* measure.c */
void init_row(struct comparison *row, const struct compare_run *run,
	      const struct pmuraw_event *event, const struct pmuraw_cpuset *cpus);
void free_row(struct comparison *row);
void measure_workload(struct compare_run *run, struct comparison *row);
void measure_workloads(struct compare_run *run);
void measure_command(struct compare_run *run);
void measure_running(struct compare_run *run);

/* interrupts.c */
/* The interrupts on @row's CPUs and the work's page faults; 0 where the cores count neither. */
int64_t interrupts_so_far(const struct compare_run *run, const struct comparison *row);
/* For the current repeat, to whose values a run has been added with @sign. */
void note_interrupts(const struct pair *pair, struct comparison *row, int64_t count, int64_t sign);
/* These give the part of a repeat's difference that interrupts do not explain. */
int64_t excess_over_answer(const struct side *side, size_t run, uint64_t answer);
int64_t excess_over_perf(const struct comparison *row, size_t run);

/* diagnose.c */
void diagnose(struct compare_run *run, struct comparison *row);

/* reference.c */
/* Those of the reference's events that this machine has. */
struct strings reference_events(const struct compare_run *run);
void judge_reference(const struct compare_run *run, struct comparison *row);

/* print.c */
void print_comparisons(const struct compare_run *run);

#endif /* PMURAW_COMPARE_H */
