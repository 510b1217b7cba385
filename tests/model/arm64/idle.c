// SPDX-License-Identifier: GPL-2.0-only
/* Makes every idle period a power-down, which QEMU's machine does not have. */
#include <linux/cpu_pm.h>
#include <linux/smp.h>
#include <linux/string.h>
#include <linux/tracepoint.h>
#include <trace/events/power.h>

#include "model.h"

static struct tracepoint *idle_tracepoint;

/* After a reset only PMCR_EL0.E is defined; the rest is UNKNOWN, and here unkind. */
static void reset_pmu(void)
{
	unsigned int n;

	write_sysreg(0, pmcr_el0);
	for (n = 0; n < QEMU_COUNTERS; n++) {
		qemu_set_type(n, 0x40000011);
		qemu_set_count(n, 0xfff00000 + n);
	}
	qemu_set_type(CYCLES, 0xc0000000);
	qemu_set_count(CYCLES, 0xdead0000);
	write_sysreg(0x8000000f, pmcntenset_el0);
	write_sysreg(0x8000000f, pmintenset_el1);
	write_sysreg(0x80000005, pmovsset_el0);
	write_sysreg(3, pmselr_el0);
	write_sysreg(0, pmuserenr_el0);
	isb();
	model_power_lost();
}

static void lose_power(void)
{
	if (qemu_has_pmu())
		reset_pmu();
	spe_power_lost();
}

static void on_idle(void *unused, unsigned int state, unsigned int cpu)
{
	spe_set_idle(state != PWR_EVENT_EXIT);
	if (state == PWR_EVENT_EXIT || !irqs_disabled())
		return;

	if (model_fault == FAULT_SILENT_POWER_LOSS) {
		lose_power();
	} else if (!cpu_pm_enter()) {
		lose_power();
		cpu_pm_exit();
	}
}

static void match_tracepoint(struct tracepoint *tracepoint, void *unused)
{
	if (!strcmp(tracepoint->name, "cpu_idle"))
		idle_tracepoint = tracepoint;
}

int model_idle_init(void)
{
	for_each_kernel_tracepoint(match_tracepoint, NULL);
	if (!idle_tracepoint)
		return -EOPNOTSUPP;
	return tracepoint_probe_register(idle_tracepoint, on_idle, NULL);
}

void model_idle_exit(void)
{
	tracepoint_probe_unregister(idle_tracepoint, on_idle, NULL);
	tracepoint_synchronize_unregister();
	kick_all_cpus_sync();
}
