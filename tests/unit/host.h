/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shared by the tests that use this machine's perf_event. */
#ifndef PMURAW_TEST_HOST_H
#define PMURAW_TEST_HOST_H

#include "support/test.h"

#define STAT "pmuraw stat --backend perf"

static inline void require_perf(void)
{
	if (strstr(shell(0, STAT " -x, -e page-faults:u true 2>&1 || true"), "counted,"))
		return;
	print_message("this machine does not allow perf_event\n");
	skip();
}

#endif /* PMURAW_TEST_HOST_H */
