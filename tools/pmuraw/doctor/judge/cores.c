// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Cores by name. No capability is taken from here where a register can be read:
 * the list tells what a hypervisor has hidden, and which core a tree means.
 */
#include "doctor/judge/judge.h"
#include "regs/registers.h"

#define ARM 0x41
#define QUALCOMM 0x51

static const struct core_model models[] = {
	{ ARM, 0xd03, "cortex-a53", TRI_NO },
	{ ARM, 0xd04, "cortex-a35", TRI_NO },
	{ ARM, 0xd05, "cortex-a55", TRI_NO },
	{ ARM, 0xd07, "cortex-a57", TRI_NO },
	{ ARM, 0xd08, "cortex-a72", TRI_NO },
	{ ARM, 0xd09, "cortex-a73", TRI_NO },
	{ ARM, 0xd0a, "cortex-a75", TRI_NO },
	{ ARM, 0xd0b, "cortex-a76", TRI_NO },
	{ ARM, 0xd0c, "neoverse-n1", TRI_YES },
	{ ARM, 0xd0d, "cortex-a77", TRI_UNKNOWN },
	{ ARM, 0xd40, "neoverse-v1", TRI_YES },
	{ ARM, 0xd41, "cortex-a78", TRI_YES },
	{ ARM, 0xd44, "cortex-x1", TRI_YES },
	{ ARM, 0xd46, "cortex-a510", TRI_NO },
	{ ARM, 0xd47, "cortex-a710", TRI_UNKNOWN },
	{ ARM, 0xd48, "cortex-x2", TRI_UNKNOWN },
	{ ARM, 0xd49, "neoverse-n2", TRI_YES },
	{ ARM, 0xd4d, "cortex-a715", TRI_YES },
	{ ARM, 0xd4e, "cortex-x3", TRI_YES },
	{ ARM, 0xd4f, "neoverse-v2", TRI_YES },
	{ ARM, 0xd80, "cortex-a520", TRI_NO },
	{ ARM, 0xd81, "cortex-a720", TRI_YES },
	{ ARM, 0xd82, "cortex-x4", TRI_YES },
	{ ARM, 0xd84, "neoverse-v3", TRI_UNKNOWN },
	{ ARM, 0xd85, "cortex-x925", TRI_UNKNOWN },
	{ ARM, 0xd87, "cortex-a725", TRI_UNKNOWN },
	{ ARM, 0xd8e, "neoverse-n3", TRI_UNKNOWN },
	/* Kryo 4xx Gold and Silver, as in the Pixel 4 */
	{ QUALCOMM, 0x804, "cortex-a76", TRI_NO },
	{ QUALCOMM, 0x805, "cortex-a55", TRI_NO },
};

const struct core_model *core_by_midr(uint64_t midr)
{
	for (size_t i = 0; i < ARRAY_SIZE(models); i++)
		if (models[i].implementer == MIDR_IMPLEMENTER(midr) &&
		    models[i].part == MIDR_PART(midr))
			return &models[i];
	return NULL;
}

/* That of a CPU, or of its PMU. */
const struct core_model *core_by_compatible(const char *compatible)
{
	if (!has_prefix(compatible, "arm,"))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
		const char *name = compatible + strlen("arm,");
		size_t length = strlen(models[i].name);

		if (has_prefix(name, models[i].name) &&
		    (!name[length] || !strcmp(name + length, "-pmu")))
			return &models[i];
	}
	return NULL;
}
