// SPDX-License-Identifier: GPL-2.0-only
#include <linux/jhash.h>
#include <linux/math64.h>

#include "core/arch.h"
#include "core/sample.h"

/* 50,000 samples a second, which is half of what perf allows by default. */
#define MIN_INTERVAL_NS 20000
/*
 * Writing a record takes about a quarter of an interrupt's time. So that a slow CPU keeps most
 * of its time, the interval between samples must be this many times as long.
 */
#define MIN_INTERVAL_IN_WRITES 16
/* Where access to the PMU's registers is slow, most of an interrupt is not the write. */
#define MIN_INTERVAL_IN_INTERRUPTS 2

/* A sample that is 1/LATE_FRACTION of a period late may have waited for the last interrupt. */
#define LATE_FRACTION 8

#define OVERDUE_CHECKS 3
/* A new period is at most this many times the last, and never above MAX_ADAPTED_PERIOD. */
#define MAX_GROWTH 8
#define MAX_ADAPTED_PERIOD BIT_ULL(40)

static bool write_bare_record(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
			      enum pmuraw_ring_type type)
{
	u32 size = sizeof(struct pmuraw_ring_common);

	if (!pmuraw_ring_begin(claim, type, counter->request.event, size))
		return false;
	pmuraw_ring_commit(claim->ring, size);
	return true;
}

static noinline bool report_loss(struct pmuraw_claim *claim, struct pmuraw_counter *counter)
{
	struct pmuraw_ring_lost *lost;

	lost = pmuraw_ring_begin(claim, PMURAW_RING_LOST, counter->request.event, sizeof(*lost));
	if (!lost)
		return false;
	lost->samples = counter->sampling.unreported;
	pmuraw_ring_commit(claim->ring, sizeof(*lost));
	counter->sampling.unreported = 0;
	return true;
}

static void attach(struct pmuraw_ring_precise *record, const struct pmuraw_precise *precise)
{
	record->sample.common.time -= precise->age_ns;
	record->capabilities = precise->capabilities;
	record->offset = sizeof(*record);
	record->bytes = precise->size;
	memcpy(record + 1, precise->bytes, precise->size);
}

/* @regs may be NULL only with @precise. */
static __always_inline bool write_sample(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
					 struct pt_regs *regs, u64 period,
					 const struct pmuraw_precise *precise)
{
	u32 fixed = precise ? sizeof(struct pmuraw_ring_precise) + precise->size :
			      sizeof(struct pmuraw_ring_sample);
	bool interrupted = !precise || regs;
	struct pmuraw_ring *ring = claim->ring;
	struct pmuraw_ring_sample *sample;
	unsigned int nr_kernel = 0, nr_user = 0;
	u32 size;

	if (unlikely(counter->request.flags & PMURAW_CF_KERNEL_CHAIN) && interrupted)
		nr_kernel = pmuraw_arch_kernel_chain(regs, ring->chain);
	if (unlikely(counter->request.flags & PMURAW_CF_USER_CHAIN) && interrupted)
		nr_user = pmuraw_arch_user_chain(regs, ring->chain + nr_kernel);
	size = fixed + (nr_kernel + nr_user) * sizeof(u64);

	sample = pmuraw_ring_begin(claim, precise ? precise->type : PMURAW_RING_SAMPLE,
				   counter->request.event, size);
	if (unlikely(!sample))
		return false;

	if (interrupted)
		pmuraw_sample_fill(sample, claim, instruction_pointer(regs),
				   pmuraw_sample_level(regs), period);
	else
		pmuraw_sample_fill(sample, claim, 0, 0, period);
	sample->nr_kernel = nr_kernel;
	sample->nr_user = nr_user;
	if (precise)
		attach(container_of(sample, struct pmuraw_ring_precise, sample), precise);
	if (size > fixed)
		memcpy((void *)sample + fixed, ring->chain, size - fixed);
	pmuraw_ring_commit(ring, size);
	return true;
}

static __always_inline void deliver(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
				    struct pt_regs *regs, u64 period,
				    const struct pmuraw_precise *precise)
{
	counter->sampling.overdue = 0;
	if ((unlikely(counter->sampling.unreported) && !report_loss(claim, counter)) ||
	    unlikely(!write_sample(claim, counter, regs, period, precise))) {
		counter->count.lost++;
		counter->sampling.unreported++;
	}
}

/* Starts a pause in sampling. The caller must then keep the counter from interrupting. */
void pmuraw_sample_throttle(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
			    u64 pause_ns)
{
	counter->count.throttles++;
	counter->sampling.throttled = true;
	counter->sampling.resume_ns = ktime_get_mono_fast_ns() + pause_ns;
	pmuraw_counter_mark(claim, counter, PMURAW_ST_THROTTLED);
	write_bare_record(claim, counter, PMURAW_RING_THROTTLE);
}

/* Ends the pause if its time is up. The caller then enables the interrupt, a period from now. */
bool pmuraw_sample_unthrottle(struct pmuraw_claim *claim, struct pmuraw_counter *counter)
{
	u64 now = ktime_get_mono_fast_ns();

	if (!counter->sampling.throttled || now < counter->sampling.resume_ns)
		return false;

	counter->sampling.throttled = false;
	counter->sampling.burst_start_ns = now;
	write_bare_record(claim, counter, PMURAW_RING_UNTHROTTLE);
	return true;
}

/* The same, and it moves sampling.due past the events of the pause, which go unsampled. */
bool pmuraw_sample_unthrottle_and_rebase(struct pmuraw_claim *claim, struct pmuraw_counter *counter)
{
	if (!pmuraw_sample_unthrottle(claim, counter))
		return false;
	counter->sampling.due = counter->count.value + counter->sampling.period;
	return true;
}

/*
 * If a period ends during the return from the interrupt, no other code ever runs, however low
 * the rate of samples. The interrupted registers then stay the same. So do those of an idle
 * CPU, but its samples are on time.
 */
static bool starves_cpu(struct pmuraw_counter *counter, const struct pt_regs *regs, u64 period)
{
	struct pmuraw_sampling *sampling = &counter->sampling;
	u32 previous = sampling->interrupted;
	bool late = period > sampling->period ||
		    counter->count.value - sampling->due >= period / LATE_FRACTION;

	/* In shared mode, perf's own throttling covers this. */
	if (!regs || counter->placeholder)
		return false;
	sampling->interrupted = late ? jhash(regs, sizeof(*regs), 0) : 0;
	return previous && sampling->interrupted == previous;
}

/* The pause is at least as long as the burst, so other work gets half the time or more. */
static noinline void throttle_if_too_fast(struct pmuraw_claim *claim,
					  struct pmuraw_counter *counter, u64 write_began_ns,
					  const struct pt_regs *regs, u64 period)
{
	u64 now = ktime_get_mono_fast_ns(), burst_ns = now - counter->sampling.burst_start_ns;
	u64 write_ns = now - write_began_ns;
	u64 least = max_t(u64, MIN_INTERVAL_NS,
			  MIN_INTERVAL_IN_WRITES * min(write_ns, counter->sampling.write_ns));

	least = max(least, MIN_INTERVAL_IN_INTERRUPTS * counter->sampling.interrupt_ns);
	counter->sampling.interrupt_ns = 0;
	/* One slow write may be a cache miss or a hypervisor, so the faster of two is used. */
	counter->sampling.write_ns = write_ns;
	counter->sampling.burst_start_ns = now;
	if (starves_cpu(counter, regs, period) || burst_ns < SAMPLE_BURST * least)
		pmuraw_sample_throttle(claim, counter, burst_ns);
}

/* Moves halfway to the period that would have given the wanted interval of running time. */
static noinline void adapt_period(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
				  u64 events)
{
	struct pmuraw_sampling *sampling = &counter->sampling;
	u64 now = claim->running_ns + ktime_get_mono_fast_ns() - claim->since_ns;
	u64 wanted_ns = div64_u64(NSEC_PER_SEC, counter->request.period);
	u64 ratio = div64_u64(wanted_ns << 16, max_t(u64, now - sampling->previous_ns, 1));
	u64 ideal = min(events, MAX_ADAPTED_PERIOD) * min_t(u64, ratio, MAX_GROWTH << 16) >> 16;

	sampling->previous_ns = now;
	sampling->period = clamp_t(u64, (sampling->period + ideal) / 2, 1, MAX_ADAPTED_PERIOD);
}

/* The rest of pmuraw_sample(), which has counted the sample as taken. */
void pmuraw_sample_in_full(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
			   struct pt_regs *regs, u64 period)
{
	bool ends_burst = !(counter->count.taken % SAMPLE_BURST);
	u64 began_ns = ends_burst ? ktime_get_mono_fast_ns() : 0;

	deliver(claim, counter, regs, period, NULL);
	if (counter->request.flags & PMURAW_CF_FREQUENCY)
		adapt_period(claim, counter, period);
	if (ends_burst)
		throttle_if_too_fast(claim, counter, began_ns, regs, period);
}

/* @regs is NULL if no interrupt came for this very sample. */
void pmuraw_sample_precise(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
			   struct pt_regs *regs, u64 period, const struct pmuraw_precise *precise)
{
	counter->count.taken++;
	deliver(claim, counter, regs, period, precise);
}

/* Counts a sample as lost that the hardware took, and that cannot be used. */
void pmuraw_sample_lose(struct pmuraw_counter *counter)
{
	counter->count.taken++;
	counter->count.lost++;
	counter->sampling.unreported++;
}

/*
 * Ends an interrupt of precise sampling that began at @began_ns and covered @events.
 * Throttling goes by the rate of interrupts, however many samples each brings.
 */
void pmuraw_sample_end_interrupt(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
				 u64 events, u64 began_ns)
{
	if (counter->request.flags & PMURAW_CF_FREQUENCY)
		adapt_period(claim, counter, events);
	if (!(++counter->sampling.interrupts % SAMPLE_BURST))
		throttle_if_too_fast(claim, counter, began_ns, NULL, events);
}

/* Notes, for throttling, that an interrupt which served @counter took @ns. */
void pmuraw_sample_time_interrupt(struct pmuraw_counter *counter, u64 ns)
{
	counter->sampling.interrupt_ns = min_not_zero(counter->sampling.interrupt_ns, ns);
}

/* Notices a dead interrupt. @pending is whether the counter is past its next sample. */
void pmuraw_sample_check_interrupt(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
				   bool pending)
{
	if (pending && !counter->sampling.throttled &&
	    ++counter->sampling.overdue >= OVERDUE_CHECKS)
		pmuraw_counter_mark(claim, counter, PMURAW_ST_NO_INTERRUPT);
}
