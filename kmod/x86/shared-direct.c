// SPDX-License-Identifier: GPL-2.0-only
/*
 * Direct reads in shared mode. Perf moves counters without telling us, and the kernel can take
 * RDPMC away, but both happen only while the thread is in the kernel. So its page is brought up
 * to date each time that it returns to user space.
 */
#include <linux/sched/task_stack.h>

#include "x86/shared.h"

static bool can_read(struct pmuraw_claim *claim, struct pmuraw_counter *counter)
{
	return claim->counting && pmuraw_shared_locate(claim, counter) &&
	       !(compat_perf_select(counter->placeholder) & SELECT_NO_USER_RDPMC);
}

static void publish(struct pmuraw_claim *claim, bool has_rdpmc)
{
	struct pmuraw_counter *counter;

	for_each_counter(counter, claim) {
		u32 selector = 0;

		if (has_rdpmc && can_read(claim, counter))
			selector = rdpmc_selector(counter->count.index) + 1;
		pmuraw_counter_publish(claim, counter, selector, counter->count.bits);
	}
	claim->session->page->generation++;
}

/*
 * A thread that has loaded its selector already would fault if it has lost RDPMC, or has moved to
 * a core with fewer counters. One that a debugger steps would never get through if always sent back.
 */
static void restart_read(const struct pmuraw_session *session, bool has_rdpmc)
{
	struct pt_regs *regs = task_pt_regs(current);

	if (regs->ip >= session->read_start && regs->ip < session->read_end &&
	    !(has_rdpmc && regs->flags & X86_EFLAGS_TF))
		regs->ip = session->read_start;
}

static void returning_to_user(struct user_return_notifier *notifier)
{
	struct x86_pmu *pmu = container_of(notifier, struct x86_pmu, user_return);
	bool has_rdpmc = __read_cr4() & X86_CR4_PCE;
	struct pmuraw_claim *claim;

	list_for_each_entry(claim, &pmu->cpu->claims, node) {
		if (!claim->granted || !is_shared(claim))
			continue;
		publish(claim, has_rdpmc);
		restart_read(claim->session, has_rdpmc);
	}
}

/* The thread gets RDPMC as any other does, by mapping an event of perf's. */
void pmuraw_shared_grant(struct pmuraw_claim *claim)
{
	struct x86_pmu *pmu = pmu_of(claim->cpu);

	if (!pmu->shared_readers++)
		compat_watch_user_return(&pmu->user_return, returning_to_user);
}

void pmuraw_shared_revoke(struct pmuraw_claim *claim)
{
	struct x86_pmu *pmu = pmu_of(claim->cpu);

	/* Its next CPU may have no counters for it. */
	publish(claim, false);
	if (!--pmu->shared_readers)
		compat_unwatch_user_return(&pmu->user_return);
}
