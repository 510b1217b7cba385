// SPDX-License-Identifier: GPL-2.0-or-later
/* pmuraw compare: its options, and its exit status. */
#include <errno.h>
#include <sys/param.h>

#include "base/failure.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "cli/events.h"
#include "cmd/compare/compare.h"
#include "formats/events/libpfm.h"
#include "machine/arch.h"
#include "machine/machine.h"

#define DEFAULT_ROUNDS 1000000
#define MAX_ROUNDS BIT(48)
#define WORKLOAD_REPEATS 7
/* Where the module cannot say how many counters there are. */
#define FEWEST_COUNTERS 4

enum {
	OPTION_WORKLOAD = OPTION_OWN,
	OPTION_SWAP,
	OPTION_EXPECT,
	OPTION_REFERENCE,
	OPTION_TOLERANCE,
	OPTION_DUMP,
};

static void choose_workload(struct compare_run *run, const char *text)
{
	size_t length = strcspn(text, ":");

	run->rounds = text[length] ? number_option("a workload", text + length + 1, 1, MAX_ROUNDS) :
				     DEFAULT_ROUNDS;
	run->workload = workload_named(text, length);
	if (!run->workload)
		die(STATUS_USAGE,
		    "there is no workload '%s'; name loop, straight, branchy, loads or stores",
		    text);
	if (!run->workload->run)
		die(STATUS_CANNOT,
		    "there are no built-in workloads for this architecture; give a command to count");
}

static double parse_tolerance(const char *text)
{
	char *end;
	double percent = strtod(text, &end);

	if (end == text || (*end && strcmp(end, "%") != 0) || !(percent >= 0 && percent < 100))
		die(STATUS_USAGE, "--tolerance takes a percentage below 100, like 0.5, not '%s'",
		    text);
	return percent;
}

static void load_reference(struct compare_run *run)
{
	char *text = read_text_file(run->reference_path, MAX_REFERENCE);
	bool good;

	run->reference = allocate(1, sizeof(*run->reference));
	run->reference->dump = run->dump;
	good = text && parse_reference(run->reference, text);
	free(text);
	if (!good)
		die(STATUS_USAGE, "%s: %s", run->reference_path, problem());
}

/* A reference that counted a built-in workload can be compared with that workload only. */
static void follow_reference(struct compare_run *run, bool other_work)
{
	const struct workload *given = run->workload;
	const char *stored = run->reference->workload;
	uint64_t rounds = run->rounds;

	if (!stored && !given && !other_work)
		die(STATUS_USAGE, "%s holds the counts of a command; give that command after --",
		    run->reference_path);
	if (!stored)
		return;
	choose_workload(run, stored);
	if (other_work || (given && (given != run->workload || rounds != run->rounds)))
		die(STATUS_USAGE, "%s counted the workload %s; give no other work",
		    run->reference_path, stored);
}

static void choose_work(struct compare_run *run)
{
	const struct options *options = &run->options;
	bool other_work = options->command || options->duration_ns || names_tasks(options);

	if (run->workload && other_work)
		die(STATUS_USAGE,
		    "--workload does not go with a command, -p, -t or --duration; choose one");
	if (run->reference)
		follow_reference(run, other_work);
	if (!run->workload && !other_work)
		choose_workload(run, "loop");
	run->repeats = options->repeats ? options->repeats : run->workload ? WORKLOAD_REPEATS : 1;
}

static void parse_options(struct compare_run *run, int argc, char **argv)
{
	static const struct option table[] = {
		COUNTING_OPTIONS,
		{ "workload", required_argument, NULL, OPTION_WORKLOAD },
		{ "swap", no_argument, NULL, OPTION_SWAP },
		{ "expect", required_argument, NULL, OPTION_EXPECT },
		{ "reference", required_argument, NULL, OPTION_REFERENCE },
		{ "tolerance", required_argument, NULL, OPTION_TOLERANCE },
		{ "dump", required_argument, NULL, OPTION_DUMP },
		{ 0 },
	};
	struct options *options = &run->options;
	int option;

	while ((option = next_option(&compare_command, table, argc, argv, options)) != -1) {
		if (option == OPTION_WORKLOAD)
			choose_workload(run, optarg);
		if (option == OPTION_EXPECT)
			run->expected = number_option("--expect", optarg, 0, BIT(60));
		if (option == OPTION_REFERENCE)
			run->reference_path = optarg;
		if (option == OPTION_TOLERANCE)
			run->tolerance = parse_tolerance(optarg);
		if (option == OPTION_DUMP)
			run->dump = (unsigned int)number_option("--dump", optarg, 1, INT32_MAX);
		run->has_tolerance |= option == OPTION_TOLERANCE;
		run->has_expected |= option == OPTION_EXPECT;
		run->swap |= option == OPTION_SWAP;
	}

	if (run->reference_path)
		load_reference(run);
	else if (run->has_tolerance || run->dump)
		die(STATUS_USAGE,
		    "--tolerance and --dump are for a reference; add --reference FILE");
	if (run->reference && run->has_expected && !options->events.count)
		die(STATUS_USAGE, "--expect is the answer for one event; name it with -e");
}

static void choose_events(struct compare_run *run)
{
	struct strings *lists = &run->options.events;

	if (!lists->count)
		strings_add(lists, "instructions:u");
	run->events = open_catalog(&run->options);
	for (size_t i = 0; i < lists->count; i++)
		add_events(run->events, lists->items[i]);

	for (size_t i = 0; i < pmuraw_events_count(run->events); i++) {
		const struct pmuraw_event *event = pmuraw_events_array(run->events)[i];

		if (event->kind != PMURAW_EVENT_CORE)
			die(STATUS_USAGE,
			    "%s is not an event of the CPU's PMU, so it has no raw side; count it with stat",
			    event->name);
	}
	if (run->has_expected && pmuraw_events_count(run->events) > 1)
		die(STATUS_USAGE, "--expect is the answer for one event; name only that one");
}

/* A run that compared less than it was asked to must not end with status 0. */
static enum status status_of(const struct compare_run *run)
{
	enum verdict worst = VERDICT_MATCH;

	for (const struct comparison *row = run->rows; row < run->rows + run->nr_rows; row++) {
		worst = row->verdict > worst ? row->verdict : worst;
		if (row->fallback && worst == VERDICT_MATCH)
			worst = VERDICT_INCONCLUSIVE;
	}
	return worst == VERDICT_MISMATCH ? STATUS_FINDING :
	       worst == VERDICT_MATCH	 ? STATUS_OK :
					   STATUS_CANNOT;
}

static void measure(struct compare_run *run)
{
	if (run->workload)
		measure_workloads(run);
	else if (counts_command(&run->options))
		measure_command(run);
	else
		measure_running(run);
}

/* Each side needs a counter of its own for each event. */
static size_t events_at_once(const struct compare_run *run)
{
	int fewest = 0;

	pmuraw_for_each_cpu(id, chosen_cpus(&run->options)) {
		const struct pmuraw_cpu *cpu = machine_cpu(id);
		int spare = __builtin_popcountll(cpu->usable & ~(cpu->held | cpu->foreign) &
						 host_arch()->general_counters);

		if (spare && (!fewest || spare < fewest))
			fewest = spare;
	}
	fewest = fewest ? fewest : FEWEST_COUNTERS;
	if (run->options.backend == PMURAW_BACKEND_AUTO || run->swap)
		fewest /= 2;
	return fewest ? (size_t)fewest : 1;
}

/* Some events have only a few of the counters to choose from. */
static bool fit_together(const struct compare_run *run, struct event_set events)
{
	struct pmuraw_target target = { .size = sizeof(target), .backend = PMURAW_BACKEND_RAW };
	struct pmuraw_session *session = NULL;
	int err = 0;

	if (run->options.backend != PMURAW_BACKEND_PERF)
		err = pmuraw_session_open(events.items, events.count, &target, &session);
	pmuraw_session_close(session);
	return err != -EBUSY && !clash_in_perf(events);
}

static struct pmuraw_events *parse_names(const struct compare_run *run, const char *const *names,
					 size_t count)
{
	struct pmuraw_events *events = open_catalog(&run->options);

	define_vendor_events(events);
	for (size_t i = 0; i < count; i++)
		check(pmuraw_events_parse(events, names[i]));
	return events;
}

/* How many of the first @most events go into one pass. */
static size_t pass_length(const struct compare_run *run, const struct pmuraw_event *const *events,
			  size_t most)
{
	size_t length = 1;

	while (length < most && fit_together(run, (struct event_set){ events, length + 1 }))
		length++;
	return length;
}

static void measure_pass(struct compare_run *run, const char *const *names, size_t count)
{
	struct compare_run pass = *run;

	pass.rows = NULL;
	pass.nr_rows = 0;
	pass.events = parse_names(run, names, count);
	measure(&pass);

	run->rows =
		allocated(realloc(run->rows, (run->nr_rows + pass.nr_rows) * sizeof(*run->rows)));
	memcpy(run->rows + run->nr_rows, pass.rows, pass.nr_rows * sizeof(*run->rows));
	run->nr_rows += pass.nr_rows;
	free(pass.rows);
}

/* A reference may have more events than there are counters, so the work is run in passes. */
static void measure_reference_events(struct compare_run *run)
{
	struct strings names = reference_events(run);
	struct pmuraw_events *all = parse_names(run, names.items, names.count);
	size_t most = events_at_once(run), nr_passes = 0;
	size_t *starts = allocate(names.count + 1, sizeof(*starts));

	for (size_t first = 0; first < names.count; starts[++nr_passes] = first)
		first += pass_length(run, pmuraw_events_array(all) + first,
				     MIN(most, names.count - first));
	pmuraw_events_free(all);

	if (nr_passes > 1 && !run->workload)
		note("%zu events need %zu passes; name fewer with -e to count in one", names.count,
		     nr_passes);
	for (size_t i = 0; i < nr_passes; i++)
		measure_pass(run, names.items + starts[i], starts[i + 1] - starts[i]);
	for (size_t i = 0; i < names.count; i++)
		free((char *)names.items[i]);
	free(names.items);
	free(starts);
}

static int run_compare(int argc, char **argv)
{
	static struct compare_run run;

	parse_options(&run, argc, argv);
	choose_work(&run);
	if (run.reference && !run.options.events.count) {
		measure_reference_events(&run);
	} else {
		choose_events(&run);
		measure(&run);
	}

	for (size_t i = 0; i < run.nr_rows; i++) {
		diagnose(&run, &run.rows[i]);
		if (run.reference)
			judge_reference(&run, &run.rows[i]);
	}
	print_comparisons(&run);
	return status_of(&run);
}

const struct command compare_command = {
	.name = "compare",
	.summary = "compare the raw count with perf_event's and with the known answer",
	.usage =
		"Usage: pmuraw compare [OPTION...] [--] [COMMAND [ARGUMENT...]]\n"
		"\n"
		"Counts the same run through the module and through perf_event, on different\n"
		"counters. A workload or a command is run on each type of core. The exit status\n"
		"is 1 for a mismatch, and 3 if something could not be judged.\n"
		"\n"
		"  -e, --event LIST        events, in perf's syntax (default: instructions:u)\n"
		"      --workload NAME:N   N rounds of loop (the default, with 1000000), straight,\n"
		"                          branchy, loads or stores\n"
		"  -C, --cpu LIST          run the workload on each of these CPUs; with --duration\n"
		"                          or a command, count all that they run\n"
		"  -a, --all-cpus          the same for every CPU\n"
		"  -p, --pid LIST          count running processes\n"
		"  -t, --tid LIST          count running threads\n"
		"      --duration SECONDS  count what is running for this long\n"
		"  -r, --repeat N          runs, to measure the noise (default: 7 of a workload, else 1)\n"
		"      --swap              exchange the two sides' counters\n"
		"      --expect N          the known answer\n"
		"      --reference FILE    counts of the same work from stat or compare --json,\n"
		"                          perf stat -x, simpleperf --csv, gem5 or Cachegrind;\n"
		"                          without -e, all of its events are counted\n"
		"      --tolerance PERCENT how far a count may be from the reference (default: 1\n"
		"                          for retired events, 0 on a workload, else 10)\n"
		"      --dump N            which dump of gem5's stats.txt, from 1\n"
		"      --backend raw|perf  compare only that side with the known answer\n"
		"      --events-file FILE  take names from a list in CSV or JSON\n"
		"  -j, --json              print JSON\n",
	.run = run_compare,
};
