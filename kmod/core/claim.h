/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMURAW_CLAIM_H
#define PMURAW_CLAIM_H

#include "core/cpu.h"
#include "core/session.h"

/**
 * struct pmuraw_sampling - when a sampled event is next due, and whether it is throttled
 * @period: the current period
 * @due: in owner mode, the count at the next sample; in shared mode, the events left until then
 * @previous_ns: the claim's running time at the last sample
 * @burst_start_ns: when the current run of samples began whose rate is being measured
 * @write_ns: how long the last record of the previous run took to write
 * @resume_ns: when throttling ends
 * @interrupt_ns: the shortest interrupt of this run; 0 if the architecture does not time them
 * @unreported: lost samples that no PMURAW_RING_LOST record has reported yet
 * @interrupted: a hash of the registers at the end of the previous run, if that sample was late
 * @overdue: how many checks in a row found an overflow still without its interrupt
 * @interrupts: for precise sampling, where an interrupt need not yield exactly one sample
 * @throttled: sampling is paused, because samples came too fast
 * @armed: where a placeholder's callback is an NMI, its overflows are samples now
 * @postponed: how many of them came while NMIs were held
 */
struct pmuraw_sampling {
	u64 period, due;
	u64 previous_ns, burst_start_ns, write_ns, resume_ns, interrupt_ns;
	u64 unreported;
	u32 interrupted;
	unsigned int overdue, interrupts;
	bool throttled, armed;
	u8 postponed;
};

/**
 * struct pmuraw_counter - one event on one CPU; a part of its claim
 * @request: what user space asked for
 * @count: what PMURAW_IOC_STATUS reports, except for the times, which the claim keeps
 * @last: the register's value at the last reading
 * @fast_access: accesses to it are neither indirect nor logged
 * @displaced: the claim started while perf had given this counter to another event
 * @placeholder: in shared mode, the perf event that reserves it, from reserve() to release()
 * @waited_ns: how long @placeholder had been without a counter, at the last reading
 * @sampling: the state of its sampling
 */
struct pmuraw_counter {
	struct pmuraw_ioc_counter request;
	struct pmuraw_ioc_count count;
	u64 last;
	bool fast_access, displaced;
	struct perf_event *placeholder;
	u64 waited_ns;
	struct pmuraw_sampling sampling;
};

/**
 * struct pmuraw_claim - a session's part on one CPU
 * @node: its entry in the CPU's list
 * @switched_node: its entry in the CPU's @switched, from when it gets @followed until the
 *		   hardware has followed that task's leaving; and always, if it batches samples
 * @session: the session, which owns it
 * @cpu: the CPU
 * @mode: how it drives the hardware; NULL if it has no counters, or the CPU was never online
 * @ring: its records; NULL unless it samples
 * @followed: the entry of the task on its CPU, if the session follows that task
 * @marks: which slices of its CPU's history were followed; NULL unless it follows new tasks
 * @reserved: it has its hardware
 * @present: what it measures is on the CPU
 * @enabled: it is present, and the session is started
 * @running: it is enabled, and able to count
 * @counting: it is running, and the CPU is awake, so the hardware is counting
 * @granted: the session's thread can read its counters from user space now
 * @held: the mask of its counters
 * @since_ns: when @enabled_ns and @running_ns were last updated
 * @enabled_ns: how long it has been enabled
 * @running_ns: how long it has been running
 * @polled_ns: when its counters were last checked
 * @wrap_ns: the shortest time in which one of its counters can wrap, at one event a nanosecond
 * @switches: how often a followed task was put on the CPU
 * @nr_counters: the number of @counters
 * @counters: one for each event that the session has on this CPU
 *
 * The claim owns @ring and @marks, and configure.c frees them with it.
 */
struct pmuraw_claim {
	struct list_head node;
	struct hlist_node switched_node;
	struct pmuraw_session *session;
	struct pmuraw_cpu *cpu;
	const struct pmuraw_mode *mode;
	struct pmuraw_ring *ring;
	struct pmuraw_followed *followed;
	struct pmuraw_marks *marks;

	bool reserved, present, enabled, running, counting, granted;
	u64 held;
	u64 since_ns, enabled_ns, running_ns, polled_ns, wrap_ns;
	u64 switches;

	unsigned int nr_counters;
	struct pmuraw_counter counters[];
};

#define for_each_counter(counter, claim)                                                      \
	for (counter = (claim)->counters; counter < (claim)->counters + (claim)->nr_counters; \
	     counter++)

void pmuraw_claims_init(struct pmuraw_cpu *cpu);
void pmuraw_claims_switch(struct pmuraw_cpu *cpu);
void pmuraw_claims_update(void *cpu);
void pmuraw_claims_sleep(struct pmuraw_cpu *cpu, bool asleep);
void pmuraw_claim_link(struct pmuraw_claim *claim);
void pmuraw_claim_unlink(struct pmuraw_claim *claim);
int pmuraw_claim_encode(struct pmuraw_claim *claim, struct pmuraw_ioc_error *error);
u64 pmuraw_claim_free_counters(const struct pmuraw_claim *claim);
int pmuraw_claim_reserve(struct pmuraw_claim *claim, u64 avoid, struct pmuraw_ioc_error *error);
void pmuraw_claim_release(struct pmuraw_claim *claim);
/* Whether a counter can be trusted to have counted that many events since it was last checked. */
bool pmuraw_claim_trusts(const struct pmuraw_claim *claim, u64 events);
void pmuraw_claim_sync(struct pmuraw_claim *claim);
void pmuraw_claim_mark(struct pmuraw_claim *claim, u32 state);
void pmuraw_counter_mark(struct pmuraw_claim *claim, struct pmuraw_counter *counter, u32 state);

/* For the entry of a task on the claim's CPU. A session that is ending takes no more notice. */
static inline void pmuraw_claim_follow(struct pmuraw_claim *claim, struct pmuraw_followed *entry)
{
	pmuraw_assert_on_cpu(claim->cpu);
	if (list_empty(&claim->node))
		return;
	claim->followed = entry;
	if (hlist_unhashed(&claim->switched_node))
		hlist_add_head(&claim->switched_node, &claim->cpu->switched);
}

static inline void pmuraw_counter_add(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
				      u64 events)
{
	counter->count.value += events;
	atomic64_add(events, &claim->session->totals[counter->request.event]);
}

/* For a direct reader in shared mode. With a @selector of 0, it makes the system call. */
static inline void pmuraw_counter_publish(struct pmuraw_claim *claim,
					  const struct pmuraw_counter *counter, u32 selector,
					  unsigned int bits)
{
	struct pmuraw_session *session = claim->session;
	unsigned int event = counter->request.event;
	struct pmuraw_user_snapshot *snapshot = &session->page->snapshots[event];

	snapshot->selector = selector;
	snapshot->total = atomic64_read(&session->totals[event]);
	snapshot->value = counter->last;
	snapshot->bits = bits;
}

#endif /* PMURAW_CLAIM_H */
