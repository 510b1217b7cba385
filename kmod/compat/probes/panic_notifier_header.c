// SPDX-License-Identifier: GPL-2.0-only
#include <linux/panic_notifier.h>

void *probe = &panic_notifier_list;
