// SPDX-License-Identifier: GPL-2.0-only
/*
 * Counts operations with a timer: under instruction counting, time is a measure
 * of them. The way back from the timer's interrupt takes time too, so that is
 * measured at the start and added to every wait.
 */
#include <asm/irq_regs.h>
#include <linux/percpu.h>
#include <linux/sched/task_stack.h>

#include "compat/compat.h"
#include "spe.h"

#define TIMED_OPERATIONS 131072
/* Longer than the way back from an interrupt, which lockdep makes very long. */
#define CALIBRATION_OPERATIONS (IS_ENABLED(CONFIG_LOCKDEP) ? 65536 : 8192)
#define CALIBRATION_SAMPLES 32
#define CALIBRATION_RUNS 5
#define MAX_BACKOFF 8
/* Operations by which the ways into an interrupt differ, as from user space and the kernel. */
#define ENTRY_SLACK 512

struct clock {
	struct hrtimer timer;
	u64 calibration_entry_ns; /* the quickest way into the handler during this calibration run */
	u32 random;
	unsigned int calibration_samples; /* still to come */
	u64 previous; /* a digest of the registers at the last expiry */
	unsigned int backoff;
};

static DEFINE_PER_CPU(struct clock, clocks);
static u64 operation_ns, entry_ns, return_ns;

/* The seed is the same at each load, so that a run can be repeated. */
u32 spe_random(void)
{
	struct clock *clock = this_cpu_ptr(&clocks);

	clock->random = clock->random * 1664525 + 1013904223;
	return clock->random >> 16;
}

/* The timer's resolution is 16 instructions, and would always hit the same place in a loop. */
static void dither(void)
{
	u64 skipped = spe_random() % 16, target;

	asm volatile("adr %0, 1f\n\tadd %0, %0, %1, lsl #2\n\tret %0\n"
		     "1:\t.rept 15\n\tnop\n\t.endr"
		     : "=&r"(target)
		     : "r"(skipped));
}

static u64 wait_ns(u64 operations)
{
	return operations * operation_ns + return_ns;
}

/*
 * Time passes while other CPUs run, and they can use up a whole interval. In a loop of
 * system calls the kernel's registers recur, and only those of user space tell the rounds apart.
 */
static bool has_progressed(struct clock *clock, const struct pt_regs *regs)
{
	const struct pt_regs *user = task_pt_regs(current);
	u64 digest = regs->pc, previous = clock->previous;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(regs->regs); i++)
		digest = digest * 31 + regs->regs[i] + user->regs[i] * 2;
	clock->previous = digest;
	clock->backoff = digest == previous ? min(clock->backoff + 1, (unsigned int)MAX_BACKOFF) :
					      0;
	return !clock->backoff;
}

/*
 * Silicon neither counts at a disabled level nor waits for interrupts to come
 * back on. The timer does both, and could then hit a loop of system calls at the
 * same place every time. This wait has a mean of @interval and cannot synchronise
 * with a loop. It is bounded, so that a scheduler tick costs at most two samples.
 */
static u64 random_wait(u64 interval)
{
	return interval ? 1 + (2 * interval * spe_random() >> 16) : 0;
}

static u64 take_sample(struct clock *clock)
{
	struct pt_regs *regs = get_irq_regs();
	u64 delay = ktime_to_ns(ktime_sub(ktime_get(), hrtimer_get_expires(&clock->timer)));
	bool held_up = delay > entry_ns + ENTRY_SLACK * operation_ns, enabled;
	u64 interval;

	if (clock->calibration_samples) {
		clock->calibration_entry_ns = min(clock->calibration_entry_ns, delay);
		return --clock->calibration_samples ? CALIBRATION_OPERATIONS : 0;
	}

	enabled = regs && spe_level_is_enabled(regs);
	if (regs && has_progressed(clock, regs) && enabled)
		spe_sample_is_due(regs);
	interval = spe_next_interval();
	/* No sample is taken during a back-off, so it must not multiply a random wait. */
	return (enabled && !held_up ? interval : random_wait(interval)) +
	       interval * (BIT(clock->backoff) - 1);
}

static enum hrtimer_restart interval_ends(struct hrtimer *timer)
{
	u64 operations = take_sample(container_of(timer, struct clock, timer));

	if (!operations)
		return HRTIMER_NORESTART;
	hrtimer_set_expires(timer, ktime_add_ns(ktime_get(), wait_ns(operations)));
	dither();
	return HRTIMER_RESTART;
}

void spe_clock_start(u32 operations)
{
	hrtimer_start(&this_cpu_ptr(&clocks)->timer, ns_to_ktime(wait_ns(operations)),
		      COMPAT_TIMER_MODE);
}

/* Returns the operations that were left. */
u32 spe_clock_stop(void)
{
	struct hrtimer *timer = &this_cpu_ptr(&clocks)->timer;
	s64 left = ktime_to_ns(ktime_sub(hrtimer_get_expires(timer), ktime_get())) - return_ns;

	hrtimer_try_to_cancel(timer);
	return clamp_t(s64, left / (s64)operation_ns, 1, U32_MAX);
}

/* Times enough operations that the cost of reading the clock does not show. */
static u64 time_operations(void)
{
	u64 rounds = TIMED_OPERATIONS / 2, start = ktime_get_ns();

	asm volatile("1: subs %0, %0, #1\n\tb.ne 1b" : "+r"(rounds) : : "cc");
	return max_t(u64, DIV_ROUND_CLOSEST(ktime_get_ns() - start, TIMED_OPERATIONS), 1);
}

/* How many operations of an interval go to a loop that the timer interrupts. */
static u64 run_calibration(struct clock *clock)
{
	u64 operations = 0, left;

	clock->calibration_samples = CALIBRATION_SAMPLES;
	clock->calibration_entry_ns = U64_MAX;
	spe_clock_start(CALIBRATION_OPERATIONS);
	asm volatile("1: add %0, %0, #3\n\tldr %w1, %2\n\tcbnz %w1, 1b"
		     : "+r"(operations), "=&r"(left)
		     : "Q"(clock->calibration_samples)
		     : "memory");
	return min_t(u64, operations / CALIBRATION_SAMPLES, CALIBRATION_OPERATIONS);
}

/* A scheduler tick can only lower the result of a run, so the highest is right. */
static void calibrate(void)
{
	struct clock *clock = get_cpu_ptr(&clocks);
	u64 operations = 0;
	unsigned int i;

	operation_ns = U64_MAX;
	for (i = 0; i < CALIBRATION_RUNS; i++)
		operation_ns = min(operation_ns, time_operations());
	for (i = 0; i < CALIBRATION_RUNS; i++) {
		operations = max(operations, run_calibration(clock));
		/* An expiry that meets another timer's interrupt has no way in of its own. */
		entry_ns = max(entry_ns, clock->calibration_entry_ns);
	}
	return_ns = (CALIBRATION_OPERATIONS - operations) * operation_ns;
	put_cpu_ptr(&clocks);
}

void spe_clock_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		compat_timer_setup(&per_cpu(clocks, cpu).timer, interval_ends);
		per_cpu(clocks, cpu).random = cpu;
	}
	calibrate();
}

void spe_clock_exit(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		hrtimer_cancel(&per_cpu(clocks, cpu).timer);
}
