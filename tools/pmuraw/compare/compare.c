// SPDX-License-Identifier: GPL-2.0-or-later
/* pmuraw compare: its options, and its exit status. */
#include "compare/compare.h"

#define DEFAULT_ROUNDS 1000000
#define MAX_ROUNDS BIT(48)
#define WORKLOAD_REPEATS 7

enum { OPTION_WORKLOAD = OPTION_OWN, OPTION_SWAP, OPTION_EXPECT };

static void choose_workload(struct compare_run *run, const char *text)
{
	size_t length = strcspn(text, ":");

	run->rounds = text[length] ? number_option("a workload", text + length + 1, 1, MAX_ROUNDS) :
				     DEFAULT_ROUNDS;
	for (run->workload = workloads; run->workload->name; run->workload++)
		if (strlen(run->workload->name) == length &&
		    !strncmp(text, run->workload->name, length))
			return;

	if (!workloads[0].name)
		die(STATUS_CANNOT, "there are no workloads for this architecture; give a command");
	die(STATUS_USAGE,
	    "there is no workload '%s'; name loop, straight, branchy, loads or stores", text);
}

static void parse_options(struct compare_run *run, int argc, char **argv)
{
	static const struct option table[] = {
		COUNTING_OPTIONS,
		{ "workload", required_argument, NULL, OPTION_WORKLOAD },
		{ "swap", no_argument, NULL, OPTION_SWAP },
		{ "expect", required_argument, NULL, OPTION_EXPECT },
		{ 0 },
	};
	struct options *options = &run->options;
	bool other_work;
	int option;

	while ((option = next_option(&compare_command, table, argc, argv, options)) != -1) {
		if (option == OPTION_WORKLOAD)
			choose_workload(run, optarg);
		if (option == OPTION_EXPECT)
			run->expected = number_option("--expect", optarg, 0, BIT(60));
		run->has_expected |= option == OPTION_EXPECT;
		run->swap |= option == OPTION_SWAP;
	}

	other_work = options->command || options->duration_ns || names_tasks(options);
	if (run->workload && other_work)
		die(STATUS_USAGE,
		    "--workload does not go with a command, -p, -t or --duration; choose one");
	if (!run->workload && !other_work)
		choose_workload(run, "loop");
	run->repeats = options->repeats ? options->repeats : run->workload ? WORKLOAD_REPEATS : 1;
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

/* A run that compared less than it was asked to is no sign-off. */
static enum status status_of(const struct compare_run *run)
{
	enum verdict worst = run->raw_absence ? VERDICT_INCONCLUSIVE : VERDICT_MATCH;

	for (size_t i = 0; i < run->nr_rows; i++)
		worst = run->rows[i].verdict > worst ? run->rows[i].verdict : worst;
	return worst == VERDICT_MISMATCH ? STATUS_FINDING :
	       worst == VERDICT_MATCH	 ? STATUS_OK :
					   STATUS_CANNOT;
}

static int run_compare(int argc, char **argv)
{
	static struct compare_run run;

	parse_options(&run, argc, argv);
	choose_events(&run);

	if (run.workload)
		measure_workloads(&run);
	else if (counts_command(&run.options))
		measure_command(&run);
	else
		measure_running(&run);

	for (size_t i = 0; i < run.nr_rows; i++)
		diagnose(&run, &run.rows[i]);
	print_comparisons(&run);
	return status_of(&run);
}

const struct command compare_command = {
	.name = "compare",
	.summary = "set the raw count beside perf_event's and the known answer",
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
		"  -r, --repeat N          runs to judge noise from (default: 7 of a workload, else 1)\n"
		"      --swap              exchange the two sides' counters\n"
		"      --expect N          the known answer\n"
		"      --backend raw|perf  set only that side against the known answer\n"
		"      --events-file FILE  take names from a list in Arm's or perf's JSON\n"
		"  -j, --json              print JSON\n",
	.run = run_compare,
};
