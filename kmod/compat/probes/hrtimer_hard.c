// SPDX-License-Identifier: GPL-2.0-only
#include <linux/hrtimer.h>

int probe = HRTIMER_MODE_REL_PINNED_HARD;
