// SPDX-License-Identifier: GPL-2.0-or-later
/* The checks of SPE. */
#include "validate/check.h"

const struct check_group spe_group = {
	.machine = "aarch64",
	.tables = (const struct check *const[]){ NULL },
};
