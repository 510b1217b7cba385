// SPDX-License-Identifier: GPL-2.0-or-later
/* The checks of PMUv3. */
#include "validate/check.h"
#include "regs/registers.h"

static void version_is_defined(struct trial *trial)
{
	uint64_t dfr0 = 0;

	pmuraw_machine_id_register(machine(), trial->cpu, REG_DFR0, &dfr0);
	trial_register(trial, "ID_AA64DFR0_EL1", dfr0);
	if (DFR0_PMUVER(dfr0) == 2 || DFR0_PMUVER(dfr0) == 3)
		trial_fail(trial, "PMUVer has a reserved value");
}

static const struct check identity_checks[] = {
	{ "pmuv3.id.version", "PMUVer names a version of PMUv3", "Arm ARM, ID_AA64DFR0_EL1.PMUVer",
	  NEEDS_RAW, version_is_defined, NULL },
	{ 0 },
};

const struct check_group pmuv3_group = {
	.machine = "aarch64",
	.tables = (const struct check *const[]){ identity_checks, NULL },
};
