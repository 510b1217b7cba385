// SPDX-License-Identifier: GPL-2.0-only
#include <linux/security.h>

int (*probe)(enum lockdown_reason what) = security_locked_down;
