// SPDX-License-Identifier: GPL-2.0-or-later
/* gem5's stats.txt: dumps of lines of "name value # description". */
#include <fnmatch.h>

#include "compare/reference/reference.h"

#define MAX_PATTERNS 7

/* Names have changed between releases and differ between CPU models. The first that is there holds. */
static const struct {
	const char *event;
	const char *patterns[MAX_PATTERNS];
} meanings[] = {
	{ "instructions",
	  { "*.commitStats?.numInsts", "*.commit.committedInsts", "*.commit.instsCommitted",
	    "*.exec_context.thread_?.numInsts", "*.committedInsts", "simInsts", "sim_insts" } },
	{ "cycles", { "*.numCycles" } },
	{ "branches",
	  { "*.commitStats?.committedControl::IsControl", "*.commit.branches", "*.Branches" } },
	{ "branch-misses", { "*.commit.branchMispredicts" } },
	{ "LD_RETIRED", { "*.commitStats?.numLoadInsts", "*.commit.loads", "*.num_load_insts" } },
	{ "ST_RETIRED", { "*.commitStats?.numStoreInsts", "*.num_store_insts" } },
	{ "L1D_CACHE",
	  { "*.dcache.overallAccesses::total", "*.l1d*.overallAccesses::total",
	    "*.dcache.overall_accesses::total" } },
	/* Misses on a line that is already on its way are one refill. */
	{ "L1D_CACHE_REFILL",
	  { "*.dcache.overallMshrMisses::total", "*.l1d*.overallMshrMisses::total",
	    "*.dcache.overall_mshr_misses::total", "*.dcache.overallMisses::total",
	    "*.l1d*.overallMisses::total", "*.dcache.overall_misses::total" } },
	{ "L1I_CACHE_REFILL",
	  { "*.icache.overallMshrMisses::total", "*.l1i*.overallMshrMisses::total",
	    "*.icache.overall_mshr_misses::total", "*.icache.overallMisses::total",
	    "*.l1i*.overallMisses::total", "*.icache.overall_misses::total" } },
};

struct statistics {
	unsigned int wanted, dumps;
	bool open;
	json_t *found[ARRAY_SIZE(meanings)][MAX_PATTERNS]; /* values by name, one for each core */
};

static bool note_value(json_t **found, const char *name, const char *text)
{
	uint64_t value;

	if (!parse_count(text, &value))
		return false;
	if (!*found)
		*found = allocated(json_object());
	if (json_object_get(*found, name))
		return refuse("%.128s is there twice; keep each dump's first and last lines", name);
	json_object_set_new_nocheck(*found, name, json_integer((json_int_t)value));
	return true;
}

static bool take_line(void *context, char *line)
{
	struct statistics *statistics = context;
	char *name, *value, *rest;

	if (strstr(line, " Simulation Statistics")) {
		statistics->open = strstr(line, "Begin");
		statistics->dumps += statistics->open;
		return true;
	}
	name = strtok_r(line, " \t", &rest);
	value = strtok_r(NULL, " \t", &rest);
	if (!value || (statistics->dumps ? statistics->dumps : 1) != statistics->wanted)
		return true;

	for (size_t i = 0; i < ARRAY_SIZE(meanings); i++)
		for (size_t n = 0; n < MAX_PATTERNS && meanings[i].patterns[n]; n++)
			if (!fnmatch(meanings[i].patterns[n], name, 0))
				return note_value(&statistics->found[i][n], name, value);
	return true;
}

static bool add_cores(struct reference *reference, const char *event, json_t *values)
{
	struct reference_count count = { .event = event, .cpu = NO_CPU };
	const char *name = json_object_iter_key(json_object_iter(values));
	size_t cores = json_object_size(values);
	char *source = cores > 1 ? format("%.128s and %zu like it", name, cores - 1) :
				   format("%.128s", name);
	bool good = true;
	json_t *value;

	count.source = source;
	json_object_foreach(values, name, value) {
		count.value = (uint64_t)json_integer_value(value);
		good = good && add_count(reference, name, count);
	}
	free(source);
	return good;
}

/* Whether a dump counts from the start or from the one before is not in the file. */
static bool is_one_dump(const struct statistics *statistics, unsigned int chosen)
{
	if (!chosen && statistics->dumps > 1)
		return refuse("it has %u dumps; choose the one that covers the work with --dump N",
			      statistics->dumps);
	if (chosen > 1 && chosen > statistics->dumps)
		return refuse("it has no dump %u; choose one of its %u", chosen, statistics->dumps);
	if (statistics->open && statistics->dumps == statistics->wanted)
		return refuse("the dump has no end, so it may be cut short; copy the file again");
	return true;
}

bool read_gem5(struct reference *reference, char *text)
{
	struct statistics statistics = { .wanted = reference->dump ? reference->dump : 1 };
	bool good = each_line(text, take_line, &statistics) &&
		    is_one_dump(&statistics, reference->dump);

	reference->format = "gem5";
	reference->simulated = reference->any_level = true;
	for (size_t i = 0; i < ARRAY_SIZE(meanings); i++) {
		bool taken = false;

		for (size_t n = 0; n < MAX_PATTERNS; n++) {
			if (good && !taken && statistics.found[i][n])
				good = taken = add_cores(reference, meanings[i].event,
							 statistics.found[i][n]);
			json_decref(statistics.found[i][n]);
		}
	}
	return good;
}
