// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tells this module of a panic, an oops or a reboot that is not happening, so that a test can see
 * what it then does.
 */
#include <linux/kdebug.h>
#include <linux/module.h>
#include <linux/reboot.h>

#include "compat/panic.h"

static int ignore(struct notifier_block *block, unsigned long action, void *data)
{
	return NOTIFY_DONE;
}

/* Not every chain's head is exported, but a block that goes first leads to all the others. */
static struct notifier_block first = { .notifier_call = ignore, .priority = INT_MAX };

/* The kernel's own notifiers are left out, as some turn off its checks for good. */
static int notify_the_driver(unsigned long action)
{
	struct notifier_block *block = &first;

	while ((block = rcu_dereference_raw(block->next))) {
		if (within_module((unsigned long)block, THIS_MODULE)) {
			block->notifier_call(block, action, NULL);
			return 0;
		}
	}
	return -ENOENT;
}

static int notify_atomically(unsigned long action)
{
	int err;

	local_irq_disable();
	err = notify_the_driver(action);
	local_irq_enable();
	return err;
}

static int rehearse(const char *event, const struct kernel_param *parameter)
{
	int err = -EINVAL;

	if (sysfs_streq(event, "panic")) {
		atomic_notifier_chain_register(&panic_notifier_list, &first);
		err = notify_atomically(0);
		atomic_notifier_chain_unregister(&panic_notifier_list, &first);
	} else if (sysfs_streq(event, "oops")) {
		register_die_notifier(&first);
		err = notify_atomically(DIE_OOPS);
		unregister_die_notifier(&first);
	} else if (sysfs_streq(event, "reboot")) {
		register_reboot_notifier(&first);
		err = notify_the_driver(SYS_RESTART);
		unregister_reboot_notifier(&first);
	}
	return err;
}

static const struct kernel_param_ops rehearsal_ops = { .set = rehearse };

module_param_cb(rehearse, &rehearsal_ops, NULL, 0200);
MODULE_PARM_DESC(rehearse, "Writing panic, oops or reboot calls the driver's notifier for that");
