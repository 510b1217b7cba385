// SPDX-License-Identifier: GPL-2.0-only
/* SPE's events in the PMU. QEMU does not know their numbers, so its counters move only from here. */
#include "spe.h"

#define EXCLUDES_KERNEL BIT(31)
#define EXCLUDES_USER BIT(30)

static void add_to_counters(enum spe_event event, bool user, u32 amount)
{
	u64 enabled, type, before;
	unsigned int n;

	if (!qemu_has_pmu() || !(read_sysreg(pmcr_el0) & 1))
		return;

	enabled = read_sysreg(pmcntenset_el0);
	for (n = 0; n < QEMU_COUNTERS; n++) {
		type = enabled & BIT(n) ? qemu_type(n) : 0;
		if ((u16)type != event || type & (user ? EXCLUDES_USER : EXCLUDES_KERNEL))
			continue;
		before = qemu_count(n);
		qemu_set_count(n, before + amount);
		if ((u32)(before + amount) < (u32)before)
			write_sysreg(BIT(n), pmovsset_el0);
	}
}

/* The population is counted an interval at a time, when its sample is due. */
void spe_count(enum spe_event event, bool user, u32 amount)
{
	if (model_fault == FAULT_SPE_DOUBLE_COUNT && event <= SAMPLE_FEED)
		amount *= 2;
	if (model_fault == FAULT_SPE_FILTRATE_AS_FEED && event == SAMPLE_FILTRATE)
		return;
	if (model_fault == FAULT_SPE_FILTRATE_AS_FEED && event == SAMPLE_FEED)
		add_to_counters(SAMPLE_FILTRATE, user, amount);
	if (model_fault == FAULT_SPE_COLLISION_AS_FEED && event == SAMPLE_FEED)
		add_to_counters(SAMPLE_COLLISION, user, amount);
	add_to_counters(event, user, amount);
}
