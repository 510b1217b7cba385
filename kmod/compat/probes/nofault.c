// SPDX-License-Identifier: GPL-2.0-only
#include <linux/uaccess.h>

void *probe = copy_from_user_nofault;
