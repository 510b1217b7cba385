// SPDX-License-Identifier: GPL-2.0-only
#include <trace/events/sched.h>

void (*probe)(void (*)(void *, struct task_struct *,
		       bool)) = check_trace_callback_type_sched_process_exit;
