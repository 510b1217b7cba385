// SPDX-License-Identifier: GPL-2.0-or-later
/* The checks of x86's counters, of PEBS and of IBS. */
#include "validate/check.h"

const struct check_group x86_group = {
	.machine = "x86_64",
	.tables = (const struct check *const[]){ NULL },
};

const struct check_group pebs_group = {
	.machine = "x86_64",
	.tables = (const struct check *const[]){ NULL },
};

const struct check_group ibs_group = {
	.machine = "x86_64",
	.tables = (const struct check *const[]){ NULL },
};
