// SPDX-License-Identifier: GPL-2.0-only
#include <asm/msr.h>

int (*const probe)(u32, u64 *) = rdmsrq_safe;
