// SPDX-License-Identifier: GPL-2.0-or-later
/* Whether the PMU works at all. The other checks are skipped if one of these fails. */
#include <pmuraw-arm64.h>
#include <unistd.h>

#include "arch/arm64/pmuv3/pmuv3.h"
#include "arch/arm64/traps.h"
#include "base/clock.h"
#include "check/counting.h"
#include "machine/platform.h"

#define ITERATIONS 2000
/* Each is three ticks of the slowest kernel timer. */
#define ATTEMPTS 3
#define BUSY_MS 30
#define IDLE_US 30000

static void registers_keep_values(struct test_case *test)
{
	struct pmu_sequence *seq = seq_new(test);

	/* Firmware sets up its traps anew each time that the CPU returns from idle. */
	usleep(IDLE_US);
	seq_write(seq, PMCR_EL0, PMCR_E | PMCR_LC);
	seq_expect_bits(seq, PMCR_EL0, PMCR_E, PMCR_E,
			"the PMU cannot be enabled: PMCR_EL0.E was written as 1", 0);
	seq_write(seq, PMCR_EL0, PMCR_LC);
	seq_expect_bits(seq, PMCR_EL0, PMCR_E, 0,
			"the PMU cannot be stopped: PMCR_EL0.E was written as 0", 0);
	seq_write(seq, PMCNTENSET_EL0, test->pmu->usable & LOW_HALF);
	seq_expect_between(
		seq, PMCNTENSET_EL0, 1, UINT64_MAX,
		"no counter can be enabled: each one's bit was written to PMCNTENSET_EL0", 0);
	seq_run(seq);
}

/* A single dead counter is pmuv3.counter.every's to report, and leaves the rest to be tested. */
static void some_event_counter_counts(struct test_case *test)
{
	struct pmu_sequence *seq = seq_new(test);
	uint64_t counters = event_counters(test), most = 0;
	const uint64_t *counts[NR_COUNTERS] = { 0 };

	for_each_bit(n, counters)
		seq_program(seq, n, CPU_CYCLES, 0);
	seq_start(seq, counters, 0);
	seq_loop(seq, ITERATIONS);
	seq_stop(seq, counters);
	for_each_bit(n, counters)
		counts[n] = seq_read(seq, count_register(n));
	seq_run_as_evidence(seq);

	for_each_bit(n, counters)
		most = *counts[n] > most ? *counts[n] : most;
	if (!most)
		sequence_blame(&seq->steps, counts[__builtin_ctzll(counters)], UINT64_MAX, 1,
			       LOW_HALF);
	test_measuring(test, ITERATIONS, 0, "CPU_CYCLES per round of a loop");
	expect_between(test, (int64_t)most, 1, INT64_MAX,
		       "no event counter counted CPU_CYCLES over a loop of %d iterations",
		       ITERATIONS);
}

/* Drivers run from timers, and firmware's mitigations from system calls, so the wait has both. */
static void stay_busy(uint64_t ms)
{
	uint64_t until = now_ns() + ms * NS_PER_MS;

	do
		syscall_workload.run(8, NULL);
	while (now_ns() < until);
}

static uint64_t read_control(struct test_case *test, uint32_t reg)
{
	uint64_t value;

	if (!read_live(test->cpu, reg, &value))
		test_skip(test, "%s", pmuraw_error());
	return value;
}

/* What something else has done to a session's counters; all zeros if nothing. */
struct disturbance {
	struct pmuraw_count count; /* one that is marked as disturbed */
	uint64_t masked; /* the counters whose interrupt it has disabled */
	bool early; /* it happened while the session was set up, which can sleep */
};

static bool is_disturbed(struct test_case *test, struct counting *counting)
{
	uint32_t states = 0;

	test_need(test, pmuraw_session_read(counting->session));
	for (size_t i = 0; i < counting->count; i++)
		states |= pmuraw_session_count(counting->session, i, PMURAW_ALL_CPUS)->state;
	return states & PMURAW_DISTURBED;
}

/* Interrupts that are disabled before the first look would seem never to have been enabled. */
static struct counting *start_interrupting(struct test_case *test, uint64_t *interrupting)
{
	const char *events = test->pmu->usable & ~CYCLES ? "r11:u,r11:u" : "r11:u";

	for (int attempt = 1;; attempt++) {
		struct counting *counting =
			start_counting_on(test, whole_cpu(test, PMURAW_BACKEND_RAW), events);

		*interrupting = read_control(test, PMINTENSET_EL1);
		if (*interrupting || attempt == ATTEMPTS)
			return counting;
		stop_counting(counting);
	}
}

static struct disturbance count_while(struct test_case *test, uint64_t busy_ms, useconds_t idle_us)
{
	uint64_t interrupting, ours = 0;
	struct counting *counting = start_interrupting(test, &interrupting);
	struct disturbance found = { 0 };

	found.early = busy_ms && is_disturbed(test, counting);
	if (!found.early)
		stay_busy(busy_ms);
	if (idle_us)
		usleep(idle_us);
	test_need(test, pmuraw_session_read(counting->session));
	for (size_t i = 0; i < counting->count; i++) {
		const struct pmuraw_count *count =
			pmuraw_session_count(counting->session, i, PMURAW_ALL_CPUS);

		if (count->state & PMURAW_DISTURBED)
			found.count = *count;
		else if (!(count->state & PMURAW_INEXACT))
			ours |= BIT(count->counter);
	}
	found.masked = interrupting & ours & ~read_control(test, PMINTENSET_EL1);
	stop_counting(counting);
	return found;
}

/*
 * A quick run cannot afford to be busy for several ticks, so it sleeps through them. It
 * makes the long test only if that shows something, since idle may be what did it.
 */
static void nobody_else_writes(struct test_case *test)
{
	struct disturbance found;

	if (test->quick) {
		found = count_while(test, 0, IDLE_US);
		if (!found.count.state && !found.masked)
			return;
	}

	found = count_while(test, BUSY_MS, 0);
	for (int attempt = 1; found.early && attempt < ATTEMPTS; attempt++)
		found = count_while(test, BUSY_MS, 0);
	if (found.early && !firmware_call_stops_pmu(test->cpu))
		test_skip(
			test,
			"a counter was changed before the CPU was busy, perhaps by idle; see pmuv3.power.idle");
	if (found.count.state) {
		test_expected(test, "type 0x%" PRIx64 ", enabled and counting up",
			      found.count.programmed);
		if (found.count.observed)
			test_observed(test, "type 0x%" PRIx64, found.count.observed);
		else
			test_observed(test, "it was stopped or reset");
		test_fail(test, "something else changed counter %d while the CPU was busy",
			  found.count.counter);
	}
	expect_bits(test, found.masked, 0,
		    "something else cleared these bits of PMINTENSET_EL1 while the CPU was busy");
}

/* The module sets PMUSERENR_EL0.ER as this thread is switched in, and nothing should clear it. */
static void user_access_is_kept(struct test_case *test)
{
	uint64_t until;

	if (test->quick)
		test_skip(test,
			  "it keeps the CPU busy for several timer ticks; run without --quick");
	open_direct(test);
	if (traps_at_el0(READ_EVENT))
		test_skip(test, "EL0 cannot read the counter to begin with; see pmuv3.el0.read");
	for (until = now_ns() + (uint64_t)BUSY_MS * NS_PER_MS; now_ns() < until;)
		if (traps_at_el0(READ_EVENT))
			test_fail(
				test,
				"a thread with access read PMEVCNTR0_EL0 at EL0 again and again: expected no trap, but a later read raised SIGILL");
}

static void has_its_counters(struct test_case *test)
{
	const struct pmuraw_arm64_core *core = pmuraw_arm64_core_by_midr(test->pmu->identity);
	unsigned int counters = nr_event_counters(test->pmu);

	test_register(test, "PMCR_EL0", id_register(test->cpu, PMCR_EL0));
	if (core && core->counters)
		expect_in_range(test, counters, core->counters, INT64_MAX,
				"PMCR_EL0.N shows fewer event counters than a %s has", core->title);
	else if (!counters && platform()->guest == A_GUEST)
		expect_in_range(test, counters, 1, INT64_MAX,
				"PMCR_EL0.N gives this guest no event counter");
	else
		test_skip(test,
			  "pmuraw does not know how many counters this core was designed with");
}

const struct check basic_checks[] = {
	{ "pmuv3.basic.registers", "the control registers keep what is written to them",
	  ARM_ARM("D13.5.1", "Enabling PMU counters"), NEEDS_RAW, registers_keep_values, NULL },
	{ "pmuv3.basic.events", "at least one event counter counts",
	  ARM_ARM("D13.5.1.1", "Enabling the event counters"), NEEDS_RAW, some_event_counter_counts,
	  NULL },
	{ "pmuv3.basic.undisturbed", "nothing else changes a counter that is in use",
	  "Linux, which shares counters out through perf", NEEDS_RAW, nobody_else_writes, NULL },
	{ "pmuv3.basic.user-access", "nothing else takes a thread's access from EL0 away",
	  "Linux, which shares counters out through perf", NEEDS_OWNER | RUNS_ALONE,
	  user_access_is_kept, NULL },
	{ "pmuv3.id.counters", "the kernel gets all the event counters that the core has",
	  "the core's Technical Reference Manual", NEEDS_RAW, has_its_counters, NULL },
	{ 0 },
};
