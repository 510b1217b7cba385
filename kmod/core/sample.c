// SPDX-License-Identifier: GPL-2.0-only
/* Turns an overflow into a sample or a counted loss, and keeps the pace bearable. */
#include <linux/jhash.h>
#include <linux/math64.h>

#include "core/arch.h"
#include "core/ring.h"

/* The pace is judged once in this many samples. */
#define BURST 32
/* 50,000 samples a second, which is half of what perf allows by default. */
#define LEAST_INTERVAL_NS 20000
/*
 * Writing a record is about a quarter of a whole interrupt. So that a slow CPU
 * keeps most of its time, samples must be this many writings apart.
 */
#define LEAST_INTERVAL_IN_WRITINGS 16

/* A sample that is late by this part of its period may have waited for the last one's interrupt. */
#define LATE_PART 8

#define OVERDUE_CHECKS 3
/* A new period is at most this many times the last, and no event is endless. */
#define MOST_GROWTH 8
#define LONGEST_ADAPTED_PERIOD BIT_ULL(40)

static bool write_plain(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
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
	lost->samples = counter->pace.unreported;
	pmuraw_ring_commit(claim->ring, sizeof(*lost));
	counter->pace.unreported = 0;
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

	sample->pc = interrupted ? instruction_pointer(regs) : 0;
	sample->period = period;
	sample->cpu = claim->cpu->id;
	sample->level = !interrupted ? 0 : user_mode(regs) ? PMURAW_CF_USER : PMURAW_CF_KERNEL;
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
	counter->pace.overdue = 0;
	if ((unlikely(counter->pace.unreported) && !report_loss(claim, counter)) ||
	    unlikely(!write_sample(claim, counter, regs, period, precise))) {
		counter->count.lost++;
		counter->pace.unreported++;
	}
}

/* The caller then keeps the counter from interrupting. */
void pmuraw_sample_throttle(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
			    u64 pause_ns)
{
	counter->pace.throttled = true;
	counter->pace.resume_ns = ktime_get_mono_fast_ns() + pause_ns;
	pmuraw_counter_mark(claim, counter, PMURAW_ST_THROTTLED);
	write_plain(claim, counter, PMURAW_RING_THROTTLE);
}

/* If so, the caller lets it interrupt again, a whole period from now. */
bool pmuraw_sample_may_resume(struct pmuraw_claim *claim, struct pmuraw_counter *counter)
{
	u64 now = ktime_get_mono_fast_ns();

	if (!counter->pace.throttled || now < counter->pace.resume_ns)
		return false;

	counter->pace.throttled = false;
	counter->pace.burst_start_ns = now;
	write_plain(claim, counter, PMURAW_RING_UNTHROTTLE);
	return true;
}

/* The events of the pause go unsampled. Returns whether it is over. */
bool pmuraw_sample_resumes(struct pmuraw_claim *claim, struct pmuraw_counter *counter)
{
	if (!pmuraw_sample_may_resume(claim, counter))
		return false;
	counter->pace.due = counter->count.value + counter->pace.period;
	return true;
}

/*
 * If a period runs out on the way back from the interrupt, nothing else ever runs,
 * however slowly the samples come. The interrupted registers then stay the same. So
 * do those of an idle CPU, but its samples are on time.
 */
static bool starves_cpu(struct pmuraw_counter *counter, const struct pt_regs *regs, u64 period)
{
	struct pmuraw_pace *pace = &counter->pace;
	u32 previous = pace->interrupted;
	bool late = period > pace->period || counter->count.value - pace->due >= period / LATE_PART;

	/* In shared mode, perf sees to this. */
	if (!regs || counter->placeholder)
		return false;
	pace->interrupted = late ? jhash(regs, sizeof(*regs), 0) : 0;
	return previous && pace->interrupted == previous;
}

/* The pause is at least as long as the burst, so other work gets half the time or more. */
static noinline void judge_burst(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
				 u64 writing_began_ns, const struct pt_regs *regs, u64 period)
{
	u64 now = ktime_get_mono_fast_ns(), burst_ns = now - counter->pace.burst_start_ns;
	u64 writing_ns = now - writing_began_ns;
	u64 least = max_t(u64, LEAST_INTERVAL_NS,
			  LEAST_INTERVAL_IN_WRITINGS * min(writing_ns, counter->pace.writing_ns));

	/* One writing that took long, for a cache miss or a hypervisor, is no evidence. */
	counter->pace.writing_ns = writing_ns;
	counter->pace.burst_start_ns = now;
	if (starves_cpu(counter, regs, period) || burst_ns < BURST * least)
		pmuraw_sample_throttle(claim, counter, burst_ns);
}

/* Moves halfway to the period that would have given the wanted interval of running time. */
static noinline void adapt_period(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
				  u64 events)
{
	struct pmuraw_pace *pace = &counter->pace;
	u64 now = claim->running_ns + ktime_get_mono_fast_ns() - claim->since_ns;
	u64 wanted_ns = div64_u64(NSEC_PER_SEC, counter->request.period);
	u64 ratio = div64_u64(wanted_ns << 16, max_t(u64, now - pace->previous_ns, 1));
	u64 ideal = min(events, LONGEST_ADAPTED_PERIOD) * min_t(u64, ratio, MOST_GROWTH << 16) >>
		    16;

	pace->previous_ns = now;
	pace->period = clamp_t(u64, (pace->period + ideal) / 2, 1, LONGEST_ADAPTED_PERIOD);
}

static noinline void deliver_and_pace(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
				      struct pt_regs *regs, u64 period)
{
	bool ends_burst = !(counter->count.taken % BURST);
	u64 began_ns = ends_burst ? ktime_get_mono_fast_ns() : 0;

	deliver(claim, counter, regs, period, NULL);
	if (counter->request.flags & PMURAW_CF_FREQUENCY)
		adapt_period(claim, counter, period);
	if (ends_burst)
		judge_burst(claim, counter, began_ns, regs, period);
}

/* From the overflow interrupt, which may be an NMI. It may change the counter's pace. */
void pmuraw_sample(struct pmuraw_claim *claim, struct pmuraw_counter *counter, struct pt_regs *regs,
		   u64 period)
{
	if (likely(++counter->count.taken % BURST &&
		   !(counter->request.flags & PMURAW_CF_FREQUENCY)))
		deliver(claim, counter, regs, period, NULL);
	else
		deliver_and_pace(claim, counter, regs, period);
}

/* @regs is NULL if no interrupt came for this very sample. */
void pmuraw_sample_precise(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
			   struct pt_regs *regs, u64 period, const struct pmuraw_precise *precise)
{
	counter->count.taken++;
	deliver(claim, counter, regs, period, precise);
}

/* A sample that the hardware took, and that is of no use. */
void pmuraw_sample_lose(struct pmuraw_counter *counter)
{
	counter->count.taken++;
	counter->count.lost++;
	counter->pace.unreported++;
}

/*
 * Ends an interrupt of PEBS or IBS that began at @began_ns and stood for @events.
 * The pace is one of interrupts, however many samples each brings.
 */
void pmuraw_sample_pace(struct pmuraw_claim *claim, struct pmuraw_counter *counter, u64 events,
			u64 began_ns)
{
	if (counter->request.flags & PMURAW_CF_FREQUENCY)
		adapt_period(claim, counter, events);
	if (!(++counter->pace.interrupts % BURST))
		judge_burst(claim, counter, began_ns, NULL, events);
}

/* From each check: @pending is whether the counter is past the point of its next sample. */
void pmuraw_sample_check_answered(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
				  bool pending)
{
	if (pending && !counter->pace.throttled && ++counter->pace.overdue >= OVERDUE_CHECKS)
		pmuraw_counter_mark(claim, counter, PMURAW_ST_NO_INTERRUPT);
}
