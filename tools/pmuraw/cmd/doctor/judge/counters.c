// SPDX-License-Identifier: GPL-2.0-or-later
/* One CPU's counters: who is using them, and whether they count. */
#include "base/scratch.h"
#include "check/diagnosis/config.h"
#include "check/diagnosis/fixes.h"
#include "check/diagnosis/queries.h"
#include "cmd/doctor/judge/judge.h"

static const char *holders_fix(const struct diagnosis *diagnosis)
{
	const char *fix = "# pmuraw uses only free counters, in several passes if it must.\n"
			  "# To list its own sessions:\n"
			  "pmuraw status\n"
			  "# To list the processes that have perf events open:\n"
			  "find /proc/[0-9]*/fd -lname '*perf_event*' 2>/dev/null";

	if (watchdog_is_on(diagnosis))
		fix = scratch_format(
			"%s\n# The lockup watchdog is on, and uses a counter for cycles:\n%s", fix,
			sysctl_fix(diagnosis, "nmi_watchdog", "0"));
	if (strstr(some_of(fact(diagnosis->facts, "kernel.drivers")), "memlat") ||
	    config_on(diagnosis, "ARM_MEMLAT_MON"))
		fix = scratch_format(
			"%s\n# The memlat governor uses counters to scale cache and memory frequencies.\n"
			"# To build the kernel without it:\n"
			"# CONFIG_ARM_MEMLAT_MON is not set",
			fix);
	return fix;
}

static void judge_holders(struct diagnosis *diagnosis)
{
	uint64_t implemented, usable, busy = 0;
	bool foreign = false, starved = !attempt_was(diagnosis, "raw_count", "worked");
	const char *evidence;
	unsigned int blocks = 0;
	json_t *entry;
	size_t i;

	json_array_foreach(fact(diagnosis->cpu, "raw.busy"), i, entry) {
		busy |= BIT(fact_number(entry, "counter", 0) & 63);
		foreign |= fact_true(entry, "foreign");
	}
	/* Where perf holds the whole PMU, the architecture has reported that. */
	if (!busy || (starved && raw_obstacle_is(diagnosis, "perf-busy")))
		return;
	fact_register(diagnosis->cpu, "raw.implemented", &implemented);
	fact_register(diagnosis->cpu, "raw.usable", &usable);
	evidence = scratch_format("the PMU has %d counters, %d busy and %d free. Busy: %s",
				  __builtin_popcountll(implemented), __builtin_popcountll(busy),
				  __builtin_popcountll(usable & ~busy), busy_counters(diagnosis));
	if (starved && fact(diagnosis->cpu, "tried.raw_count"))
		blocks |= RAW_COUNT | RAW_SAMPLE;
	if (attempt_was(diagnosis, "perf_count", "starved") ||
	    attempt_was(diagnosis, "perf_count", "refused"))
		blocks |= PERF_COUNTERS;

	/* The module counted in owner mode, so perf cannot be the one that uses these counters. */
	if (foreign && !starved && fact_equals(diagnosis->cpu, "raw.mode", "owner"))
		found(diagnosis, "counters-held-by-firmware", LAYER_FIRMWARE, SEVERITY_WARNING, 0,
		      scratch_format(
			      "%s. perf is not using them, so firmware or another driver is. pmuraw "
			      "leaves them alone",
			      evidence),
		      FREE_FROM_FIRMWARE);
	else if (foreign && !blocks && __builtin_popcountll(busy) == 1 && watchdog_is_on(diagnosis))
		found(diagnosis, "nmi-watchdog", LAYER_KERNEL, SEVERITY_NOTE, 0,
		      scratch_format(
			      "%s. The lockup watchdog is on, and uses one counter; pmuraw shares the rest with perf",
			      evidence),
		      sysctl_fix(diagnosis, "nmi_watchdog", "0"),
		      "the kernel no longer reports a CPU that hangs with interrupts off");
	else
		found(diagnosis, "counters-held", LAYER_DRIVER,
		      blocks ? SEVERITY_ERROR : SEVERITY_WARNING, blocks, evidence,
		      holders_fix(diagnosis));
}

static void judge_stuck(struct diagnosis *diagnosis)
{
	unsigned int stuck =
		(attempt_was(diagnosis, "raw_count", "silent") ? RAW_COUNT | RAW_SAMPLE : 0) |
		(attempt_was(diagnosis, "perf_count", "silent") ? PERF_COUNTERS : 0);
	const char *evidence =
		"the cycles event opened, but its count was still 0 after a busy loop";
	const char *guest = guest_evidence(diagnosis);

	if (stuck && guest)
		found(diagnosis, "counter-stuck", LAYER_HYPERVISOR, SEVERITY_ERROR, stuck,
		      scratch_format(
			      "%s. This is a virtual machine (%s), and permissions are not the cause",
			      evidence, guest),
		      EXPOSE_PMU);
	else if (stuck)
		found(diagnosis, "counter-stuck", LAYER_HARDWARE, SEVERITY_ERROR, stuck, evidence,
		      "# Check that the firmware and the SoC's debug controls allow counting. "
		      "For details:\n"
		      "pmuraw validate");
}

/* Text from a bundle must not start a line of its own in a fix, which the user will paste. */
static const char *one_line(const char *text)
{
	return scratch_format("%.*s", (int)strcspn(text, "\r\n"), text);
}

static bool is_fatal(const json_t *fault)
{
	return fact(fault, "finding") && !fact_equals(fault, "finding", "counters-withheld");
}

static void report_basic_fault(struct diagnosis *diagnosis, const json_t *fault,
			       unsigned int blocks, const char *preface)
{
	const char *fix = "# For the register accesses that show it:\npmuraw validate";
	enum layer layer = 0;

	while (layer < LAYER_UNKNOWN && !fact_equals(fault, "layer", layer_name(layer)))
		layer++;
	if (fact(fault, "ask"))
		fix = scratch_format("# Ask %s%s%s.\n%s", one_line(fact_text(fault, "ask")),
				     fact(fault, "control") ? " about " : "",
				     one_line(fact_text(fault, "control")), fix);
	found(diagnosis, shell_word(fact_text(fault, "finding")), layer,
	      blocks ? SEVERITY_ERROR : SEVERITY_WARNING, blocks,
	      scratch_format("%s%s. The layer follows from this: %s", preface,
			     fact_text(fault, "symptom"), fact_text(fault, "evidence")),
	      fix);
}

bool judge_basic_fault(struct diagnosis *diagnosis)
{
	const json_t *fault = fact(diagnosis->cpu, "basic_fault");

	if (fact(fault, "finding"))
		report_basic_fault(diagnosis, fault, is_fatal(fault) ? ALL_RAW | ALL_PERF : 0, "");
	return is_fatal(fault);
}

/* Perf probes one CPU of a PMU, and takes what it finds there for what all of them have. */
static void judge_faulty_sibling(struct diagnosis *diagnosis)
{
	const json_t *tried = fact(diagnosis->cpu, "tried.perf_count"), *other;
	size_t i;

	if (!tried || fact_equals(tried, "outcome", "worked") || !fact(diagnosis->cpu, "perf_pmu"))
		return;
	json_array_foreach(fact(diagnosis->facts, "cpus"), i, other)
		if (is_fatal(fact(other, "basic_fault")) &&
		    fact_equals(other, "perf_pmu", fact_text(diagnosis->cpu, "perf_pmu"))) {
			report_basic_fault(
				diagnosis, fact(other, "basic_fault"), ALL_PERF,
				"perf does not count here, since its PMU also covers a CPU on which ");
			return;
		}
}

/* The uses that the module refused for want of a counter or an interrupt that units= leaves out. */
static unsigned int uses_without_units(const struct diagnosis *diagnosis)
{
	const char *units = system_file(diagnosis, "/sys/module/pmuraw/parameters/units");
	bool lacks_interrupt = *units && !strstr(units, "interrupt");
	unsigned int uses = 0;

	for (unsigned int i = 0; i < NR_USES; i++) {
		const json_t *attempt = fact(fact(diagnosis->cpu, "tried"), pmu_uses[i].attempt);

		if (fact_equals(attempt, "refusal", "unit-excluded") ||
		    (lacks_interrupt && fact_equals(attempt, "refusal", "no-interrupt")))
			uses |= 1U << i;
	}
	return uses & ALL_RAW;
}

static void judge_parameters(struct diagnosis *diagnosis)
{
	bool limited = raw_obstacle_is(diagnosis, "cpu-excluded") ||
		       raw_obstacle_is(diagnosis, "id-only") ||
		       raw_obstacle_is(diagnosis, "unit-excluded");
	unsigned int uses = uses_without_units(diagnosis) | (limited ? RAW_PRECISE : 0);
	const char *lacking = uses & RAW_COUNT	? "the counter that cycles needs" :
			      uses & RAW_SAMPLE ? "sampling" :
						  "precise sampling";

	if (limited && !fact(diagnosis->cpu, "raw.mode"))
		found(diagnosis, "module-limited", LAYER_DRIVER, SEVERITY_WARNING, ALL_RAW,
		      fact_text(diagnosis->cpu, "raw.unavailable"), RELOAD_MODULE);
	else if (uses)
		found(diagnosis, "module-limited", LAYER_DRIVER, SEVERITY_WARNING, uses,
		      scratch_format("the module's units= parameter excludes %s", lacking),
		      RELOAD_MODULE);
}

void judge_counters(struct diagnosis *diagnosis)
{
	if (!json_object_size(fact(diagnosis->cpu, "tried")))
		found(diagnosis, "cpu-untried", LAYER_PERMISSION, SEVERITY_NOTE, 0,
		      "this process is not allowed to run on these CPUs, so nothing was tried on them",
		      "# Run doctor outside any taskset or cpuset.");
	judge_parameters(diagnosis);
	judge_faulty_sibling(diagnosis);
	judge_holders(diagnosis);
	judge_stuck(diagnosis);
}
