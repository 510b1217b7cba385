// SPDX-License-Identifier: GPL-2.0-only
/*
 * SPE and PEBS write to virtual addresses, and must not outlive this kernel's
 * page tables. Suspend is each architecture's own matter.
 */
#include <linux/kdebug.h>
#include <linux/reboot.h>
#include <linux/smp.h>

#include "compat/panic.h"
#include "core/arch.h"

/* Also before kexec. */
static int rebooting(struct notifier_block *block, unsigned long action, void *unused)
{
	unsigned int cpu;

	/* Not every Android kernel exports on_each_cpu(). */
	for_each_online_cpu(cpu)
		smp_call_function_single(cpu, pmuraw_arch_shut_down, NULL, true);
	return NOTIFY_DONE;
}

/* The other CPUs are parked by now, and cannot be called. */
static int panicking(struct notifier_block *block, unsigned long action, void *unused)
{
	pmuraw_arch_shut_down(NULL);
	return NOTIFY_DONE;
}

/* An oops can lead straight into a crash kernel, past the notifiers for a panic. */
static int dying(struct notifier_block *block, unsigned long action, void *unused)
{
	if (action == DIE_OOPS)
		pmuraw_arch_shut_down(NULL);
	return NOTIFY_DONE;
}

static struct notifier_block reboot_notifier = { .notifier_call = rebooting };
static struct notifier_block panic_notifier = { .notifier_call = panicking };
static struct notifier_block die_notifier = { .notifier_call = dying };

/* These fail only for a block that is on the chain already. */
void pmuraw_shutdown_watch(void)
{
	register_reboot_notifier(&reboot_notifier);
	atomic_notifier_chain_register(&panic_notifier_list, &panic_notifier);
	if (COMPAT_HAS_DIE_NOTIFIER)
		register_die_notifier(&die_notifier);
}

void pmuraw_shutdown_unwatch(void)
{
	if (COMPAT_HAS_DIE_NOTIFIER)
		unregister_die_notifier(&die_notifier);
	atomic_notifier_chain_unregister(&panic_notifier_list, &panic_notifier);
	unregister_reboot_notifier(&reboot_notifier);
}
