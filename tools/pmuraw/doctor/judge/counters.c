// SPDX-License-Identifier: GPL-2.0-or-later
/* One CPU's counters, on any architecture: who holds them, and whether they move. */
#include "doctor/judge/judge.h"

#define FIRST_FIXED 32

static const char *counter_name(const struct exam *exam, int64_t counter)
{
	if (exam_is_x86(exam) && counter >= FIRST_FIXED)
		return phrase("fixed counter %" PRId64, counter - FIRST_FIXED);
	if (!exam_is_x86(exam) && counter >= CYCLE_COUNTER)
		return counter == CYCLE_COUNTER ? "the cycle counter" : "the instruction counter";
	return phrase("counter %" PRId64, counter);
}

static const char *list_busy(const struct exam *exam, uint64_t *busy, bool *foreign)
{
	const json_t *entries = fact(exam->cpu, "raw.busy");
	const char *list = "";

	for (size_t i = 0; i < json_array_size(entries) && i < 64; i++) {
		const json_t *entry = json_array_get(entries, i);
		int64_t counter = fact_number(entry, "counter", 0) & 63;

		*busy |= BIT(counter);
		*foreign |= fact_true(entry, "foreign");
		list = phrase("%s%s%s (event %s%s%s)", list, i ? ", " : "",
			      counter_name(exam, counter),
			      fact(entry, "event") ? fact_text(entry, "event") : "unknown",
			      fact(entry, "process") ? ", for " : "", fact_text(entry, "process"));
	}
	return list;
}

const char *busy_counters_named(const struct exam *exam)
{
	uint64_t busy = 0;
	bool foreign = false;
	const char *list = list_busy(exam, &busy, &foreign);

	return busy ? phrase(". Busy: %s", list) : "";
}

static const char *holders_fix(const struct exam *exam)
{
	const char *fix =
		"# pmuraw takes only free counters, in several passes if need be. Its own sessions:\n"
		"pmuraw status\n"
		"# Processes with perf events:\n"
		"find /proc/[0-9]*/fd -lname '*perf_event*' 2>/dev/null";

	if (!strcmp(system_file(exam, "/proc/sys/kernel/nmi_watchdog"), "1"))
		fix = phrase("%s\n# The lockup watchdog is on, and holds a counter of cycles:\n%s",
			     fix, sysctl_fix(exam, "nmi_watchdog", "0"));
	if (strstr(some_of(fact(exam->facts, "kernel.drivers")), "memlat") ||
	    config_on(fact(exam->facts, "config"), "ARM_MEMLAT_MON"))
		fix = phrase(
			"%s\n# The memlat governor holds some. Without it, cache and memory frequencies suffer:\n"
			"# CONFIG_ARM_MEMLAT_MON is not set",
			fix);
	return fix;
}

static void judge_holders(struct exam *exam)
{
	uint64_t implemented, usable, busy = 0;
	bool foreign = false, starved = !trial_was(exam, "raw_count", "worked");
	const char *list = list_busy(exam, &busy, &foreign), *evidence;
	unsigned int blocks = 0;

	/* On x86 perf has all or none, and that has a finding of its own. */
	if (!busy || raw_obstacle_is(exam, "perf-busy"))
		return;
	fact_register(exam->cpu, "raw.implemented", &implemented);
	fact_register(exam->cpu, "raw.usable", &usable);
	evidence = phrase("of %d counters, %d are busy and %d free. Busy: %s",
			  __builtin_popcountll(implemented), __builtin_popcountll(busy),
			  __builtin_popcountll(usable & ~busy), list);
	if (starved && fact(exam->cpu, "tried.raw_count"))
		blocks |= RAW_COUNT | RAW_SAMPLE;
	if (trial_was(exam, "perf_count", "starved") || trial_was(exam, "perf_count", "refused"))
		blocks |= PERF_COUNTERS;

	/* The module counted as the owner, so perf had no event at all. */
	if (foreign && !starved && fact_equals(exam->cpu, "raw.mode", "owner"))
		found(exam, "counters-held-by-firmware", LAYER_FIRMWARE, SEVERITY_WARNING, 0,
		      phrase("%s. Perf is not the holder, so firmware or another driver is; pmuraw leaves them alone",
			     evidence),
		      FREE_FROM_FIRMWARE);
	else
		found(exam, "counters-held", LAYER_DRIVER,
		      blocks ? SEVERITY_ERROR : SEVERITY_WARNING, blocks, evidence,
		      holders_fix(exam));
}

static void judge_movement(struct exam *exam)
{
	unsigned int still = (trial_was(exam, "raw_count", "silent") ? RAW_COUNT | RAW_SAMPLE : 0) |
			     (trial_was(exam, "perf_count", "silent") ? PERF_COUNTERS : 0);
	const char *evidence = "a counter of cycles opens, and stays at zero over a loop";
	const char *guest = virtual_machine(exam);

	if (still && guest)
		found(exam, "counter-stuck", LAYER_HYPERVISOR, SEVERITY_ERROR, still,
		      phrase("%s. This is a virtual machine (%s), and permissions are not the cause",
			     evidence, guest),
		      EXPOSE_PMU);
	else if (still)
		found(exam, "counter-stuck", LAYER_HARDWARE, SEVERITY_ERROR, still, evidence,
		      "# See that the firmware and the SoC's debug controls allow counting. For details:\n"
		      "pmuraw validate");
}

unsigned int silent_sampling(const struct exam *exam)
{
	bool raw = trial_was(exam, "raw_count", "worked") &&
		   trial_was(exam, "raw_sample", "silent");
	bool perf = trial_was(exam, "perf_count", "worked") &&
		    trial_was(exam, "perf_sample", "silent");

	return (raw ? RAW_SAMPLE : 0) | (perf ? PERF_SAMPLE : 0);
}

const char *levels_that_open(const struct exam *exam)
{
	const json_t *levels = fact(exam->cpu, "tried.levels");
	const char *list = NULL;

	for (int i = 0; i < 3; i++)
		if (fact_equals(json_array_get(levels, (size_t)i), "outcome", "worked"))
			list = phrase("%s%s:%.*s", list ? list : "", list ? ", " : "", i + 1,
				      "ppp");
	return list;
}

bool raw_obstacle_is(const struct exam *exam, const char *id)
{
	return fact_equals(exam->cpu, "raw.obstacle", id) ||
	       fact_equals(exam->cpu, "raw.precise_obstacle", id);
}

void judge_counters(struct exam *exam)
{
	if (!json_object_size(fact(exam->cpu, "tried")))
		found(exam, "cpu-untried", LAYER_PERMISSION, SEVERITY_NOTE, 0,
		      "this process may not run here, so what works here is unknown",
		      "# Run doctor outside any taskset or cpuset.");
	if (raw_obstacle_is(exam, "cpu-excluded") || raw_obstacle_is(exam, "id-only") ||
	    raw_obstacle_is(exam, "unit-excluded"))
		found(exam, "module-limited", LAYER_DRIVER, SEVERITY_WARNING,
		      fact(exam->cpu, "raw.mode") ? RAW_PRECISE : ALL_RAW,
		      fact(exam->cpu, "raw.mode") ?
			      "the module's units= parameter leaves out precise sampling" :
			      fact_text(exam->cpu, "raw.unavailable"),
		      RELOAD);
	judge_holders(exam);
	judge_movement(exam);
}
