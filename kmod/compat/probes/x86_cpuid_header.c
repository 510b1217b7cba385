// SPDX-License-Identifier: GPL-2.0-only
#include <asm/cpuid/api.h>

void *probe = cpuid_count;
