// SPDX-License-Identifier: GPL-2.0-or-later
/* The prerequisites that a check can name in its table. */
#include "validate/runner.h"

static const char *unmet_backend(const struct plan *plan, unsigned int needs,
				 const struct pmuraw_cpu *pmu)
{
	const char *module = pmuraw_machine_module(machine())->unavailable;
	const char *no_raw = module ? module : pmu->unavailable;
	bool needs_raw = needs & (NEEDS_RAW | NEEDS_OWNER);

	if (needs_raw && plan->backend == PMURAW_BACKEND_PERF)
		return "it needs the module's own access; drop --backend perf";
	if (needs & NEEDS_COUNTERS && plan->backend == PMURAW_BACKEND_PERF)
		needs |= NEEDS_PERF;
	else if (needs & NEEDS_COUNTERS)
		needs_raw |= plan->backend == PMURAW_BACKEND_RAW || !pmu->perf_pmu;

	if (needs_raw && no_raw)
		return no_raw;
	if (needs & NEEDS_OWNER && pmu->mode != PMURAW_MODE_OWNER)
		return "it needs owner mode; boot without the kernel's PMU driver";
	if (needs & NEEDS_PERF && !pmu->perf_pmu)
		return "perf has no driver for this CPU's PMU";
	return NULL;
}

const char *unmet_need(const struct plan *plan, const struct listed_check *listed, int cpu)
{
	const struct pmuraw_cpuset *online = pmuraw_machine_online(machine());
	unsigned int needs = listed->check->needs;
	const char *why = unmet_backend(plan, needs, machine_cpu(cpu));

	if (!group_is_native(listed->group))
		return "it is for another architecture";
	if (why)
		return why;
	if (needs & NEEDS_PEERS && pmuraw_cpuset_next(online, pmuraw_cpuset_next(online, -1)) < 0)
		return "it needs a second CPU";
	if (needs & NEEDS_HOTPLUG && !plan->hotplug)
		return "it takes the CPU offline; allow that with --hotplug";
	return NULL;
}
