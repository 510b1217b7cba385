// SPDX-License-Identifier: GPL-2.0-only
/* Kernels that have this call use SRCU for it alone. It is hidden from modules. */
#undef MODULE
#include <trace/events/power.h>

void *probe[] = { &tracepoint_srcu, trace_cpu_idle_rcuidle };
