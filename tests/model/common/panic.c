// SPDX-License-Identifier: GPL-2.0-only
/* Tells this module of a panic that is not happening, so that a test can see what it then does. */
#include <linux/module.h>

#include "compat/panic.h"

/* The kernel's own notifiers are left out, as some turn off its checks for good. */
static int rehearse_panic(const char *text, const struct kernel_param *parameter)
{
	struct notifier_block *block;
	int err = -ENOENT;

	local_irq_disable();
	rcu_read_lock();
	for (block = rcu_dereference(panic_notifier_list.head); block;
	     block = rcu_dereference(block->next)) {
		if (within_module((unsigned long)block, THIS_MODULE)) {
			block->notifier_call(block, 0, "a rehearsal");
			err = 0;
		}
	}
	rcu_read_unlock();
	local_irq_enable();
	return err;
}

static const struct kernel_param_ops rehearsal_ops = { .set = rehearse_panic };

module_param_cb(rehearse_panic, &rehearsal_ops, NULL, 0200);
MODULE_PARM_DESC(rehearse_panic, "Writing to it calls the driver's notifier for a panic");
