// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>
#include <linux/smp.h>

#include "core/arch.h"
#include "core/argument.h"
#include "core/control.h"
#include "core/netlink.h"
#include "core/task.h"

/*
 * A thread with direct access needs the same counters on every CPU. Placement
 * is deterministic, so it is enough to have every CPU avoid the same ones.
 */
static u64 counters_to_avoid(struct pmuraw_session *session)
{
	struct pmuraw_claim *claim;
	unsigned int id;
	u64 avoid = 0;

	for_each_claim(claim, id, session)
		if (session->user_reader && claim->mode)
			avoid |= pmuraw_arch_unfit_for_user_read(claim);
	return avoid;
}

int pmuraw_session_reserve(struct pmuraw_session *session, struct pmuraw_ioc_error *error)
{
	u64 avoid = counters_to_avoid(session);
	struct pmuraw_counter *counter;
	struct pmuraw_claim *claim;
	unsigned int id;
	int err;

	for_each_claim(claim, id, session) {
		err = pmuraw_claim_reserve(claim, avoid, error);
		if (err) {
			pmuraw_session_release(session);
			return err;
		}
		if (claim->reserved)
			pmuraw_netlink_notify();
		if (session->page)
			for_each_counter(counter, claim)
				session->page->events[counter->count.event].index =
					counter->count.index;
	}
	return 0;
}

void pmuraw_session_release(struct pmuraw_session *session)
{
	struct pmuraw_claim *claim;
	unsigned int id;

	for_each_claim(claim, id, session) {
		if (!claim->reserved)
			continue;
		pmuraw_claim_release(claim);
		pmuraw_netlink_notify();
	}
}

static void set_started(struct pmuraw_session *session, bool started)
{
	struct pmuraw_claim *claim;
	unsigned int id;

	WRITE_ONCE(session->started, started);
	for_each_claim(claim, id, session)
		pmuraw_on_cpu(claim->cpu, pmuraw_claims_update, claim->cpu);
}

int pmuraw_session_start(struct pmuraw_session *session, struct pmuraw_ioc_error *error)
{
	int err = 0;

	if (session->started)
		return 0;

	pmuraw_lock_cpus();
	if (session->flags & PMURAW_SF_YIELD)
		err = pmuraw_session_reserve(session, error);
	if (!err)
		set_started(session, true);
	pmuraw_unlock_cpus();
	return err;
}

void pmuraw_session_stop(struct pmuraw_session *session)
{
	pmuraw_lock_cpus();
	set_started(session, false);
	if (session->flags & PMURAW_SF_YIELD)
		pmuraw_session_release(session);
	pmuraw_unlock_cpus();
}

static void accumulate_here(void *argument)
{
	struct pmuraw_claim *claim = argument;

	if (claim->counting)
		claim->mode->accumulate(claim);
}

void pmuraw_session_accumulate_remote(struct pmuraw_session *session)
{
	struct pmuraw_claim *claim;
	unsigned int id;

	/* If the call fails, the CPU went offline and accumulated its counts before that. */
	for_each_claim(claim, id, session)
		if (READ_ONCE(claim->counting))
			smp_call_function_single(id, accumulate_here, claim, true);
}

struct snapshot {
	struct pmuraw_claim *claim;
	struct pmuraw_ioc_status *status;
	struct pmuraw_ioc_count *next;
};

static void snapshot_here(void *argument)
{
	struct snapshot *snapshot = argument;
	struct pmuraw_claim *claim = snapshot->claim;
	struct pmuraw_counter *counter;

	pmuraw_claim_sync(claim);
	snapshot->status->enabled_ns += claim->enabled_ns;
	snapshot->status->switches += claim->switches;

	for_each_counter(counter, claim) {
		struct pmuraw_ioc_count *count = snapshot->next++;

		*count = counter->count;
		count->enabled_ns = claim->enabled_ns;
		count->running_ns = claim->running_ns;
	}
}

static void take_snapshot(struct pmuraw_session *session, struct pmuraw_ioc_status *status,
			  struct pmuraw_ioc_count *counts)
{
	struct snapshot snapshot = { .status = status, .next = counts };
	unsigned int id;

	status->enabled_ns = 0;
	status->switches = 0;
	pmuraw_lock_cpus();
	for_each_claim(snapshot.claim, id, session)
		pmuraw_on_cpu(snapshot.claim->cpu, snapshot_here, &snapshot);
	pmuraw_unlock_cpus();

	status->state = atomic_read(&session->state);
	status->migrations = session->tasks ? atomic64_read(&session->tasks->migrations) : 0;
	status->tasks = session->tasks ? atomic64_read(&session->tasks->nr_added) : 0;
}

int pmuraw_session_status(struct pmuraw_session *session, struct pmuraw_ioc_status *status,
			  struct pmuraw_ioc_error *error)
{
	struct pmuraw_ioc_count *counts;
	unsigned int i;
	int err = 0;

	if (status->nr_counts != session->nr_counters)
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_RANGE, session->nr_counters);
	if (status->count_size < PMURAW_IOC_COUNT_SIZE_0 || status->count_size > PAGE_SIZE)
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_SIZE, sizeof(*counts));

	counts = kvmalloc_array(session->nr_counters, sizeof(*counts), GFP_KERNEL);
	if (!counts)
		return -ENOMEM;

	take_snapshot(session, status, counts);
	for (i = 0; i < session->nr_counters && !err; i++) {
		counts[i].state |= status->state & PMURAW_ST_TASK_LOST;
		err = pmuraw_put_element(status->counts, i, status->count_size, &counts[i],
					 sizeof(*counts));
	}
	kvfree(counts);
	return err;
}
