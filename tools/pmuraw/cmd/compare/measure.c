// SPDX-License-Identifier: GPL-2.0-or-later
/* The three things that compare can count: a workload, a command, and what is running. */
#include <pmuraw-inline.h>
#include <unistd.h>

#include "base/failure.h"
#include "base/memory.h"
#include "cli/watch.h"
#include "cmd/compare/compare.h"
#include "machine/machine.h"

/* The shorter of a workload's two lengths. */
#define BASE_ROUNDS 1000
#define CALIBRATION_SLEEPS 32

void init_row(struct comparison *row, const struct compare_run *run,
	      const struct pmuraw_event *event, const struct pmuraw_cpuset *cpus)
{
	*row = (struct comparison){
		.event = event,
		.cpus = *cpus,
		.has_expected = run->has_expected,
		.expected = run->expected,
		.took_turns = run->takes_turns,
		.separate_runs = !run->workload && run->takes_turns,
	};
	for_each_side(id) {
		row->sides[id].values = allocate(run->repeats, sizeof(int64_t));
		row->sides[id].interrupts = allocate(run->repeats, sizeof(struct interrupts));
	}
}

void free_row(struct comparison *row)
{
	for_each_side(id) {
		free(row->sides[id].values);
		free(row->sides[id].interrupts);
	}
	free(row->fallback);
	free(row->cause);
	json_decref(row->attribution);
}

/* Adds one row for each event, and returns the index of the first. */
static size_t add_rows(struct compare_run *run, const struct pmuraw_cpuset *cpus)
{
	size_t first = run->nr_rows, count = pmuraw_events_count(run->events);

	run->nr_rows += count;
	run->rows = allocated(realloc(run->rows, run->nr_rows * sizeof(*run->rows)));
	for (size_t i = 0; i < count; i++)
		init_row(&run->rows[first + i], run, pmuraw_events_array(run->events)[i], cpus);
	return first;
}

static void move_to(const struct pmuraw_cpuset *cpus)
{
	if (!run_on(cpus))
		die(STATUS_CANNOT,
		    "this process may not run on CPU %s; leave its cpuset, or choose others with -C",
		    cpu_list(cpus));
}

/* Adds what each side counts around the workload, times @sign. The path is the same at any length. */
static __attribute__((noinline)) void count_workload(const struct pair *pair,
						     struct comparison *row,
						     const struct workload *workload,
						     uint64_t rounds, int64_t sign)
{
	uint64_t counted[NR_SIDES] = { 0 };

	for_each_side(id)
		if (row->sides[id].present && pair->counts_now[id])
			counted[id] -= pmuraw_session_value(pair->sessions[id], 0);
	workload->run(rounds, NULL);
	for_each_side(id)
		if (row->sides[id].present && pair->counts_now[id])
			counted[id] += pmuraw_session_value(pair->sessions[id], 0);

	for_each_side(id)
		row->sides[id].values[row->runs] += sign * (int64_t)counted[id];
}

static void count_rounds(const struct compare_run *run, const struct pair *pair,
			 struct comparison *row, uint64_t rounds, int64_t sign)
{
	int64_t before = interrupts_so_far(run, row);

	count_workload(pair, row, run->workload, rounds, sign);
	note_interrupts(pair, row, interrupts_so_far(run, row) - before, sign);
}

/* @rows has one row for each of @events, or several such sets. */
static void note_perf_flaws(const struct compare_run *run, struct event_set events,
			    struct comparison *rows, size_t nr_rows)
{
	for (size_t i = 0; run->options.backend != PMURAW_BACKEND_RAW && i < nr_rows; i++)
		rows[i].perf_flaws = i < events.count ? find_perf_flaws(events, i) :
							rows[i - events.count].perf_flaws;
}

static struct event_set events_of(const struct compare_run *run)
{
	return (struct event_set){ pmuraw_events_array(run->events),
				   pmuraw_events_count(run->events) };
}

static void start_on_this_thread(struct pair *pair, struct compare_run *run, struct comparison *row)
{
	struct pmuraw_target target = { .size = sizeof(target) };

	pair_open(pair, run, &row->event, 1, target);
	pair_describe(pair, 0, PMURAW_ALL_CPUS, row);
	for_each_side(id) {
		if (pair->counts_now[id])
			row->sides[id].count.state = 0;
		pair_enable(pair, id, true);
	}
}

static void repeat_workload(struct compare_run *run, struct comparison *row)
{
	struct pair pair;

	row->runs = 0;
	start_on_this_thread(&pair, run, row);
	/* The first time through takes page faults and binds symbols. */
	count_rounds(run, &pair, row, BASE_ROUNDS, 0);
	for (; row->runs < run->repeats; row->runs++) {
		count_rounds(run, &pair, row, BASE_ROUNDS, -1);
		count_rounds(run, &pair, row, BASE_ROUNDS + run->rounds, 1);
	}

	for_each_side(id) {
		pair_enable(&pair, id, false);
		pair_read(&pair, id);
	}
	pair_describe(&pair, 0, PMURAW_ALL_CPUS, row);
	pair_locate_perf(&pair, row, first_cpu(row));
	pair_close(&pair);
}

void measure_workload(struct compare_run *run, struct comparison *row)
{
	struct pmuraw_cpuset allowed = allowed_cpus();
	uint64_t per_round;

	if (!row->has_expected &&
	    known_answer(run->workload, row->event, first_cpu(row), &per_round)) {
		row->has_expected = true;
		row->expected = per_round * run->rounds;
	}

	move_to(&row->cpus);
	plan_turns(run, (struct event_set){ &row->event, 1 });
	note_perf_flaws(run, (struct event_set){ &row->event, 1 }, row, 1);
	row->took_turns = run->takes_turns;
	for_each_turn(run)
		repeat_workload(run, row);
	run_on(&allowed);
}

void measure_workloads(struct compare_run *run)
{
	const struct options *options = &run->options;
	struct pmuraw_cpuset cpus = *chosen_cpus(options);

	if (!options->has_cpus && !options->all_cpus) {
		cpus = allowed_cpus();
		cpus = one_of_each_type(&cpus);
	}
	pmuraw_for_each_cpu(cpu, &cpus) {
		struct pmuraw_cpuset here = only_cpu(cpu);

		for (size_t i = add_rows(run, &here); i < run->nr_rows; i++)
			measure_workload(run, &run->rows[i]);
	}
}

static void sleep_often(uint64_t times, void *memory)
{
	(void)memory;
	while (times--)
		usleep(100);
}

/* How much longer the raw side has run than perf's. */
static int64_t time_gap(const struct comparison *row)
{
	return (int64_t)(row->sides[RAW].count.running_ns - row->sides[PERF].count.running_ns);
}

static int64_t read_time_gap(const struct pair *pair, struct comparison *row)
{
	for_each_side(id)
		pair_read(pair, id);
	pair_describe(pair, 0, PMURAW_ALL_CPUS, row);
	return time_gap(row);
}

static struct switch_costs measure_switches(struct compare_run *run, const struct comparison *row)
{
	static const struct workload sleeper = { .run = sleep_often };
	struct comparison test;
	const struct side *raw = &test.sides[RAW], *perf = &test.sides[PERF];
	struct switch_costs costs;
	int64_t gap = 0;
	struct pair pair;

	init_row(&test, run, row->event, &row->cpus);
	for_each_turn(run) {
		start_on_this_thread(&pair, run, &test);
		gap = -read_time_gap(&pair, &test);
		count_workload(&pair, &test, &sleeper, CALIBRATION_SLEEPS, 1);
		gap += read_time_gap(&pair, &test);
		pair_close(&pair);
	}

	costs = (struct switch_costs){
		.events = (double)llabs(raw->values[0] - perf->values[0]) / CALIBRATION_SLEEPS,
		.gap_ns = (double)gap / CALIBRATION_SLEEPS,
		.events_per_ns = (double)raw->count.value / (double)(raw->count.running_ns + 1),
	};
	free_row(&test);
	return costs;
}

static void allow_for_task_switches(struct compare_run *run, struct comparison *row)
{
	const struct pmuraw_count *raw = &row->sides[RAW].count;
	struct switch_costs costs;

	row->counts_task_kernel = row->event->levels & PMURAW_LEVEL_KERNEL &&
				  row->sides[RAW].present && row->sides[PERF].present;
	if (!row->counts_task_kernel)
		return;

	costs = measure_switches(run, row);
	/* Separate runs differ in time for reasons of their own, which explain no difference in counts. */
	if (row->separate_runs)
		costs.events_per_ns = 0;
	row->allowance += allowance_for(&costs, raw->switches, raw->tasks, time_gap(row));
}

static void finish_watching(struct watch *watch)
{
	watch_finish(watch);
	if (watch->interrupted && watch->options->command)
		die(STATUS_CANNOT,
		    "interrupted before the command had ended; nothing was compared");
	if (watch->status)
		note("the command ended with status %d", watch->status);
}

static void count_command(struct compare_run *run, struct comparison *rows)
{
	size_t count = pmuraw_events_count(run->events);
	struct watch watch;
	struct pair pair;
	int64_t interrupts;

	rewind_input();
	watch_prepare(&watch, &run->options);
	pair_open(&pair, run, pmuraw_events_array(run->events), count, watch_target(&watch));
	watch_add_session(&watch, pair.sessions[PERF]);
	for_each_side(id)
		pair_enable(&pair, id, true);
	interrupts = -interrupts_so_far(run, rows);
	watch_start(&watch);
	watch_wait(&watch, FOREVER);
	finish_watching(&watch);
	interrupts += interrupts_so_far(run, rows);

	for_each_side(id) {
		pair_enable(&pair, id, false);
		pair_read(&pair, id);
	}
	for (size_t i = 0; i < count; i++) {
		pair_describe(&pair, i, PMURAW_ALL_CPUS, &rows[i]);
		note_interrupts(&pair, &rows[i], interrupts, 1);
		for_each_side(id)
			if (pair.counts_now[id])
				rows[i].sides[id].values[rows[i].runs] =
					(int64_t)rows[i].sides[id].count.value;
		rows[i].runs += pair.counts_now[PERF];
	}
	pair_locate_perf(&pair, rows, first_cpu(rows));
	pair_close(&pair);
}

/* The command inherits this process's CPUs, so it is run once on each type of core. */
void measure_command(struct compare_run *run)
{
	struct pmuraw_cpuset allowed = allowed_cpus(), firsts = one_of_each_type(&allowed);

	pmuraw_for_each_cpu(cpu, &firsts) {
		struct pmuraw_cpuset like = cpus_like(&allowed, cpu);
		size_t first;

		move_to(&like);
		plan_turns(run, events_of(run));
		first = add_rows(run, &like);
		note_perf_flaws(run, events_of(run), &run->rows[first], run->nr_rows - first);
		for (unsigned int repeat = 0; repeat < run->repeats; repeat++)
			for_each_turn(run)
				count_command(run, &run->rows[first]);
		for (size_t i = first; i < run->nr_rows; i++)
			allow_for_task_switches(run, &run->rows[i]);
	}
	run_on(&allowed);
}

static int counted_cpu(const struct compare_run *run, const struct comparison *row)
{
	return names_tasks(&run->options) ? PMURAW_ALL_CPUS : first_cpu(row);
}

/* Each row's raw count at this moment. */
static uint64_t *raw_readings(const struct compare_run *run, const struct pair *pair)
{
	uint64_t *readings = allocate(run->nr_rows, sizeof(*readings));

	pair_read(pair, RAW);
	for (size_t i = 0; pair->sessions[RAW] && i < run->nr_rows; i++) {
		const struct pmuraw_count *count = pmuraw_session_count(
			pair->sessions[RAW], i % pair->nr_events, counted_cpu(run, &run->rows[i]));

		readings[i] = count ? count->value : 0;
	}
	return readings;
}

/* Raw readings before and after starting or stopping perf bound what perf can have counted. */
static void enable_perf_between_readings(const struct compare_run *run, const struct pair *pair,
					 bool on, uint64_t *readings[2])
{
	readings[0] = raw_readings(run, pair);
	pair_enable(pair, PERF, on);
	readings[1] = raw_readings(run, pair);
}

static bool count_running(struct compare_run *run)
{
	size_t count = pmuraw_events_count(run->events);
	uint64_t *start[2], *end[2];
	struct watch watch;
	struct pair pair;

	watch_prepare(&watch, &run->options);
	pair_open(&pair, run, pmuraw_events_array(run->events), count,
		  running_target(&run->options));
	watch_add_session(&watch, pair.sessions[PERF]);
	pair_enable(&pair, RAW, true);
	enable_perf_between_readings(run, &pair, true, start);
	watch_start(&watch);
	watch_wait(&watch, FOREVER);
	enable_perf_between_readings(run, &pair, false, end);
	pair_read(&pair, PERF);

	for (size_t i = 0; i < run->nr_rows; i++) {
		struct comparison *row = &run->rows[i];
		uint64_t uncertainty = start[1][i] - start[0][i] + end[1][i] - end[0][i];

		pair_describe(&pair, i % count, counted_cpu(run, row), row);
		if (pair.counts_now[RAW])
			row->sides[RAW].values[row->runs] = (int64_t)(end[0][i] - start[1][i]);
		if (pair.counts_now[PERF])
			row->sides[PERF].values[row->runs++] =
				(int64_t)row->sides[PERF].count.value;
		row->allowance = uncertainty > row->allowance ? uncertainty : row->allowance;
	}
	for (size_t i = 0; i < run->nr_rows; i += count)
		pair_locate_perf(&pair, &run->rows[i], first_cpu(&run->rows[i]));
	pair_close(&pair);

	for (int i = 0; i < 2; i++) {
		free(start[i]);
		free(end[i]);
	}
	finish_watching(&watch);
	return !watch.interrupted;
}

void measure_running(struct compare_run *run)
{
	const struct pmuraw_cpuset *cpus = chosen_cpus(&run->options);
	bool tasks = names_tasks(&run->options), interrupted = false;

	plan_turns(run, events_of(run));
	if (tasks)
		add_rows(run, cpus);
	pmuraw_for_each_cpu(cpu, cpus) {
		struct pmuraw_cpuset here = only_cpu(cpu);

		if (!tasks)
			add_rows(run, &here);
	}
	note_perf_flaws(run, events_of(run), run->rows, run->nr_rows);

	for (unsigned int repeat = 0; repeat < run->repeats && !interrupted; repeat++)
		for_each_turn(run)
			interrupted = interrupted || !count_running(run);
	if (!run->rows->runs)
		die(STATUS_CANNOT, "interrupted before perf's run; nothing was compared");
	for (size_t i = 0; tasks && i < run->nr_rows; i++)
		allow_for_task_switches(run, &run->rows[i]);
}
