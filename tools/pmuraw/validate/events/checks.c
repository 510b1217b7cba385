// SPDX-License-Identifier: GPL-2.0-or-later
/* The checks of events. */
#include "validate/check.h"

const struct check_group events_group = {
	.machine = NULL,
	.tables = (const struct check *const[]){ NULL },
};
