// SPDX-License-Identifier: GPL-2.0-only
#include <linux/perf/arm_pmu.h>

int probe = sizeof(((struct arm_pmu *)NULL)->cntr_mask);
