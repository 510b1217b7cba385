// SPDX-License-Identifier: GPL-2.0-only
/*
 * Direct reads in shared mode, from the snapshots in the session's page.
 *
 * Perf moves counters without telling us, but it rewrites PMUSERENR_EL0 whenever it has touched
 * the PMU, and never with SW set. So PMURAW_ARM64_SNAPSHOT_ACCESS in that register both lets the
 * thread read, and tells it that the snapshots still hold. A thread that finds anything else there
 * makes the system call, which renews them. Like perf, we grant nothing unless
 * kernel.perf_user_access is set.
 *
 * The register can change between the thread's check and its read, but only while the thread is in
 * the kernel. It is then taken out of the read: at a task switch here, and otherwise by reentry.c.
 */
#include "arm64/reentry.h"
#include "arm64/shared.h"
#include "compat/arm64.h"

/*
 * What a counter held when perf took it may never reach the total, though the thread has seen it.
 * From then on it must make system calls, behind which the library keeps values from going back.
 */
static bool has_lost_counter(const struct pmuraw_session *session)
{
	return atomic_read(&session->state) & PMURAW_ST_LOST;
}

static bool can_read(struct pmuraw_claim *claim, struct pmuraw_counter *counter)
{
	const struct pmu_reader *reader = &pmu_of(claim->cpu)->reader;
	const struct pmuraw_session *session = claim->session;

	/* Only one piece of code is watched, should the thread have two copies of the library. */
	if (session->read_start != reader->start || session->read_end != reader->end)
		return false;
	return pmuraw_shared_locate(claim, counter) && !has_lost_counter(session) &&
	       counter->count.index <= CYCLE_COUNTER;
}

static void publish(struct pmuraw_claim *claim, bool counting)
{
	struct pmuraw_counter *counter;

	for_each_counter(counter, claim) {
		u32 selector = 0;

		if (counting && claim->granted && can_read(claim, counter))
			selector = counter->count.index + 1;
		pmuraw_counter_publish(claim, counter, selector, SHARED_PERIOD_BITS);
	}
}

static void update_why(void *argument)
{
	struct pmuraw_claim *claim = argument;
	struct perf_event *event = claim->counters->placeholder;
	struct pmuraw_session *session = claim->session;

	if (has_lost_counter(session) || compat_perf_counter(event) < 0)
		session->page->why = PMURAW_WHY_COUNTER_LOST;
	else if (!compat_perf_allows_user_access(event))
		session->page->why = PMURAW_WHY_USER_ACCESS_OFF;
	else
		session->page->why = PMURAW_WHY_NONE;
}

/* The access vouches for all of the thread's sessions, so all are brought up to date first. */
void pmuraw_direct_renew(struct pmuv3 *pmu)
{
	u64 access = pmuraw_reg_read(REG_PMUSERENR_EL0);
	struct pmuraw_claim *claim;
	bool allowed = false;

	pmuraw_assert_on_cpu(pmu->cpu);
	if (access == PMURAW_ARM64_SNAPSHOT_ACCESS || compat_vcpu_is_loaded())
		return;

	list_for_each_entry(claim, &pmu->cpu->claims, node) {
		if (!claim->granted)
			continue;
		publish(claim, claim->counting);
		update_why(claim);
		allowed |= !claim->session->page->why;
	}
	if (!allowed)
		return;
	pmu->before_grant.user_access = access;
	pmuraw_reg_write(REG_PMUSERENR_EL0, PMURAW_ARM64_SNAPSHOT_ACCESS);
}

/* Whatever perf has written since our grant stays, as its own readers need it. */
void pmuraw_direct_withdraw(struct pmuv3 *pmu)
{
	if (pmuraw_reg_read(REG_PMUSERENR_EL0) == PMURAW_ARM64_SNAPSHOT_ACCESS)
		pmuraw_reg_write(REG_PMUSERENR_EL0, pmu->before_grant.user_access);
}

/* May run in an NMI. A program that has replaced the reader's is not moved, whatever its PC. */
void pmuraw_direct_abort_read(const struct pmuv3 *pmu)
{
	const struct pmu_reader *reader = &pmu->reader;
	struct pt_regs *regs = task_pt_regs(current);

	if (current == reader->task && current->self_exec_id == reader->exec_id &&
	    regs->pc >= reader->start && regs->pc < reader->end)
		compat_redirect_user(regs, reader->start);
}

static int direct_reserve(struct pmuraw_claim *claim, u64 avoid, struct pmuraw_ioc_error *error)
{
	struct pmuraw_session *session = claim->session;
	int err;

	if (!pmuraw_reentry_supported())
		return pmuraw_fail(error, -EOPNOTSUPP, PMURAW_WHY_NO_USER_ACCESS, 0);

	/* A CPU that comes online later gets its counters whatever the sysctl is by then. */
	err = pmuraw_shared_reserve(claim, avoid, error);
	if (err || current != session->user_reader)
		return err;

	pmuraw_on_cpu(claim->cpu, update_why, claim);
	if (session->page->why != PMURAW_WHY_USER_ACCESS_OFF)
		return 0;
	pmuraw_placeholders_release(claim);
	return pmuraw_fail(error, -EOPNOTSUPP, PMURAW_WHY_USER_ACCESS_OFF, 0);
}

static void direct_start(struct pmuraw_claim *claim)
{
	pmuraw_shared_mode.start(claim);
	pmuraw_direct_renew(pmu_of(claim->cpu));
	publish(claim, true);
}

static void direct_accumulate(struct pmuraw_claim *claim)
{
	pmuraw_shared_mode.accumulate(claim);
	pmuraw_direct_renew(pmu_of(claim->cpu));
	publish(claim, true);
}

static void direct_check(struct pmuraw_claim *claim)
{
	pmuraw_shared_mode.check(claim);
}

static void direct_stop(struct pmuraw_claim *claim)
{
	pmuraw_shared_mode.stop(claim);
	publish(claim, false);
}

static void direct_grant(struct pmuraw_claim *claim)
{
	const struct pmuraw_session *session = claim->session;
	struct pmuv3 *pmu = pmu_of(claim->cpu);

	if (pmu->grants++)
		return;
	pmuraw_save_access(&pmu->before_grant);
	pmu->reader = (struct pmu_reader){
		.task = session->user_reader,
		.exec_id = session->user_reader->self_exec_id,
		.start = session->read_start,
		.end = session->read_end,
	};
}

static void direct_revoke(struct pmuraw_claim *claim)
{
	struct pmuv3 *pmu = pmu_of(claim->cpu);

	publish(claim, false);
	pmuraw_direct_abort_read(pmu);
	if (--pmu->grants)
		return;
	pmuraw_direct_withdraw(pmu);
	pmuraw_reg_write(REG_PMSELR_EL0, pmu->before_grant.selector);
	pmu->reader.task = NULL;
}

const struct pmuraw_mode pmuraw_shared_direct_mode = {
	.id = PMURAW_IOC_MODE_SHARED,
	.needs_online = true,
	.encode = pmuraw_encode,
	.reserve = direct_reserve,
	.release = pmuraw_placeholders_release,
	.start = direct_start,
	.accumulate = direct_accumulate,
	.check = direct_check,
	.stop = direct_stop,
	.grant = direct_grant,
	.revoke = direct_revoke,
};
