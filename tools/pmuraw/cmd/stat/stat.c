// SPDX-License-Identifier: GPL-2.0-or-later
/* pmuraw stat: its options, and the events that it counts by default. */
#include "base/clock.h"
#include "base/failure.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "cli/events.h"
#include "cmd/stat/stat.h"
#include "machine/machine.h"
#include "output/file.h"

#include <errno.h>

enum { OPTION_SCALE = OPTION_OWN, OPTION_TOPDOWN, OPTION_PER_CORE, OPTION_PER_CLUSTER };

static const char *const default_events[] = {
	"context-switches", "cpu-migrations", "page-faults",   "cycles",
	"instructions",	    "branches",	      "branch-misses",
};

/* What each -d adds. */
static const char *const detailed_events[][7] = {
	{ "L1-dcache-loads", "L1-dcache-load-misses", "LLC-loads", "LLC-load-misses" },
	{ "L1-icache-loads", "L1-icache-load-misses", "dTLB-loads", "dTLB-load-misses",
	  "iTLB-loads", "iTLB-load-misses" },
	{ "L1-dcache-prefetches", "L1-dcache-prefetch-misses" },
};

static const struct {
	const char *option, *name;
} units[] = {
	[UNIT_CLUSTER] = { "--per-cluster", "cluster" },
	[UNIT_CORE] = { "--per-core", "core" },
	[UNIT_CPU] = { "-A", "CPU" },
};

static void choose_unit(struct stat_run *run, enum topology_unit unit)
{
	if (run->by_unit && run->unit != unit)
		die(STATUS_USAGE,
		    "%s and %s divide the counts in different ways; give only one of them",
		    units[run->unit].option, units[unit].option);
	run->by_unit = true;
	run->unit = unit;
}

static void take_option(struct stat_run *run, int option)
{
	switch (option) {
	case 'A':
		choose_unit(run, UNIT_CPU);
		break;
	case OPTION_PER_CORE:
		choose_unit(run, UNIT_CORE);
		break;
	case OPTION_PER_CLUSTER:
		choose_unit(run, UNIT_CLUSTER);
		break;
	case 'M':
		strings_add(&run->metric_lists, optarg);
		break;
	case OPTION_TOPDOWN:
		run->topdown = true;
		break;
	case 'd':
		run->detail += run->detail < ARRAY_SIZE(detailed_events);
		break;
	case 'i':
		run->no_inherit = true;
		break;
	case 'I':
		run->interval_ns = number_option("-I", optarg, 1, UINT32_MAX) * NS_PER_MS;
		break;
	case 'x':
		run->separator = strcmp(optarg, "\\t") != 0 ? optarg : "\t";
		break;
	case 'o':
		run->output_path = optarg;
		break;
	default:
		run->scale = true;
	}
}

static void parse_options(struct stat_run *run, int argc, char **argv)
{
	static const struct option table[] = {
		COUNTING_OPTIONS,
		{ "no-aggr", no_argument, NULL, 'A' },
		{ "per-core", no_argument, NULL, OPTION_PER_CORE },
		{ "per-cluster", no_argument, NULL, OPTION_PER_CLUSTER },
		{ "metrics", required_argument, NULL, 'M' },
		{ "topdown", no_argument, NULL, OPTION_TOPDOWN },
		{ "detailed", no_argument, NULL, 'd' },
		{ "no-inherit", no_argument, NULL, 'i' },
		{ "interval-print", required_argument, NULL, 'I' },
		{ "field-separator", required_argument, NULL, 'x' },
		{ "output", required_argument, NULL, 'o' },
		{ "scale", no_argument, NULL, OPTION_SCALE },
		{ 0 },
	};
	struct options *options = &run->options;
	int option;

	while ((option = next_option(&stat_command, table, argc, argv, options)) != -1)
		take_option(run, option);

	if (run->by_unit && !counts_cpus(run))
		die(STATUS_USAGE,
		    "%s prints a count for each %s, which needs CPUs as the target; add -a or -C",
		    units[run->unit].option, units[run->unit].name);
	if (options->repeats > 1 && run->interval_ns)
		die(STATUS_USAGE,
		    "-r averages whole runs, and -I prints parts of one; give only one of them");
	if (options->repeats > 1 && !options->command && !options->duration_ns)
		die(STATUS_USAGE, "-r needs a run that ends; give a command or --duration");
	if (run->separator && (options->json || !*run->separator))
		die(STATUS_USAGE,
		    "-x needs a separator, as in '-x,', and cannot be combined with --json");
}

static bool may_count_kernel(void)
{
	struct pmuraw_target target = { .size = sizeof(target) };
	struct pmuraw_session *session = NULL;
	const struct pmuraw_event *dummy = machine_event("dummy");
	int err = pmuraw_session_open(&dummy, 1, &target, &session);

	pmuraw_session_close(session);
	return err != -EACCES;
}

static void add_default(struct stat_run *run, const char *name, bool kernel)
{
	char *event = format("%s%s", name, kernel ? "" : ":u");

	add_events(run->events, event);
	free(event);
}

/* Events that the user did not name are narrowed to user space if the kernel may not be counted. */
static void choose_events(struct stat_run *run)
{
	const struct options *options = &run->options;
	bool has_metrics = run->topdown || run->metric_lists.count;
	bool kernel = (options->events.count && !run->detail && !has_metrics) || may_count_kernel();

	run->events = open_catalog_and_metrics(options, has_metrics ? &run->metrics : NULL);
	choose_metrics(run);
	for (size_t i = 0; i < options->events.count; i++)
		add_events(run->events, options->events.items[i]);

	if (!options->events.count && !has_metrics) {
		add_default(run, counts_cpus(run) ? "cpu-clock" : "task-clock", kernel);
		for (size_t i = 0; i < ARRAY_SIZE(default_events); i++)
			add_default(run, default_events[i], kernel);
	}
	for (unsigned int level = 0; level < run->detail; level++)
		for (const char *const *name = detailed_events[level]; *name; name++)
			add_default(run, *name, kernel);

	run->nr_listed = pmuraw_events_count(run->events);
	add_events_of_metrics(run, kernel);
	/* The metrics may need no event, but a session does. */
	if (!pmuraw_events_count(run->events)) {
		add_events(run->events, "duration_time");
		run->nr_listed = 1;
	}
}

static void check_repeatable(const struct stat_run *run)
{
	const struct options *options = &run->options;
	const char *obstacle = NULL;

	if (nr_passes(run) == 1 || run->scale)
		return;

	if (!options->command || names_tasks(options))
		obstacle = "running tasks or CPUs cannot be measured a second time";
	else if (run->interval_ns)
		obstacle = "-I follows a single run";
	else if (!rewind_input())
		obstacle = "input from a pipe cannot be read twice (redirect it from a file)";
	if (obstacle)
		die(STATUS_CANNOT,
		    "these events need %zu passes on the free counters, but %s; ask for fewer events, or add --scale for estimates",
		    nr_passes(run), obstacle);
}

static int run_stat(int argc, char **argv)
{
	static struct stat_run run;
	int status;

	parse_options(&run, argc, argv);
	choose_events(&run);
	divide_into_passes(&run);
	check_repeatable(&run);
	run.output = run.output_path ? output_open(run.output_path) : stderr;

	status = measure(&run);
	pmuraw_session_close(run.idle_session);
	output_close(run.output);
	return status;
}

const struct command stat_command = {
	.name = "stat",
	.summary = "count events",
	.usage = "Usage: pmuraw stat [OPTION...] [--] [COMMAND [ARGUMENT...]]\n"
		 "\n"
		 "Counts a command with its threads and children, or running tasks, or CPUs.\n"
		 "With more events than free counters, the command is run once for each pass.\n"
		 "The result goes to standard error, and the exit status is the command's.\n"
		 "\n"
		 "  -e, --event LIST           events, in perf's syntax\n"
		 "  -d, --detailed             add cache events; repeat it for more\n"
		 "  -M, --metrics LIST         metrics or groups of them, from --events-file\n"
		 "      --topdown              the shares of level 1 of the top-down method\n"
		 "  -a, --all-cpus             count every CPU (the default without a target)\n"
		 "  -C, --cpu LIST             count these CPUs\n"
		 "  -A, --no-aggr              show each CPU\n"
		 "      --per-core             show each core, with its threads added up\n"
		 "      --per-cluster          show each cluster\n"
		 "  -p, --pid LIST             count running processes\n"
		 "  -t, --tid LIST             count running threads\n"
		 "      --app PACKAGE          count an Android app, once it has started\n"
		 "  -i, --no-inherit           leave out new threads and children\n"
		 "      --duration SECONDS     stop after this long\n"
		 "  -r, --repeat N             show the mean and spread of N runs\n"
		 "  -I, --interval-print MS    print every MS milliseconds\n"
		 "      --scale                multiplex in one run and scale, in place of passes\n"
		 "      --backend raw|perf|auto\n"
		 "                             count through the module, or through perf_event\n"
		 "      --events-file FILE     take events and metrics from a vendor's list\n"
		 "  -x, --field-separator SEP  print CSV\n"
		 "  -j, --json                 print JSON\n"
		 "  -o, --output FILE          write the result to FILE; - is standard output\n",
	.run = run_stat,
};
