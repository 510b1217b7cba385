// SPDX-License-Identifier: GPL-2.0-only
/* Load parameters that limit what is touched on half-working silicon. */
#define pr_fmt(fmt) "pmuraw: " fmt

#include <linux/moduleparam.h>
#include <linux/string.h>

#include "core/core.h"

/* Beyond about twice this, every count in shared mode would be marked as late. */
#define MAX_POLL_MS 100

struct pmuraw_params pmuraw_params = { .poll_ms = 10 };

static char *cpus;
module_param(cpus, charp, 0444);
MODULE_PARM_DESC(cpus, "Touch only these CPUs, for example 0-3,6 (default: all)");

#ifdef CONFIG_X86
#define DEFAULT_UNITS "events,fixed,interrupt,pebs,ibs"
#define UNIT_NAMES "events, fixed, interrupt, pebs or ibs"
#else
#define DEFAULT_UNITS "cycles,events,interrupt,spe"
#define UNIT_NAMES "cycles, events, instructions, interrupt or spe"
#endif

static char *units = DEFAULT_UNITS;
module_param(units, charp, 0444);
MODULE_PARM_DESC(units, "Use only these units: any of " UNIT_NAMES);

module_param_named(id_only, pmuraw_params.id_only, bool, 0444);
MODULE_PARM_DESC(id_only, "Read the CPU's ID registers, and no register of the PMU");

module_param_named(trace, pmuraw_params.trace, bool, 0444);
MODULE_PARM_DESC(trace, "Log each register access before it happens");

module_param_named(poll_ms, pmuraw_params.poll_ms, uint, 0444);
MODULE_PARM_DESC(poll_ms, "Milliseconds between the readings that catch wraps (default: 10)");

static unsigned int unit_named(const char *name, size_t length)
{
	static const struct {
		const char *name;
		unsigned int unit;
	} known[] = {
		{ "events", PMURAW_UNIT_EVENTS }, { "interrupt", PMURAW_UNIT_INTERRUPT },
#ifdef CONFIG_X86
		{ "fixed", PMURAW_UNIT_FIXED },	  { "pebs", PMURAW_UNIT_PEBS },
		{ "ibs", PMURAW_UNIT_IBS },
#else
		{ "cycles", PMURAW_UNIT_CYCLES }, { "instructions", PMURAW_UNIT_INSTRUCTIONS },
		{ "spe", PMURAW_UNIT_SPE },
#endif
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(known); i++)
		if (strlen(known[i].name) == length && !strncmp(known[i].name, name, length))
			return known[i].unit;
	return 0;
}

static int parse_units(const char *list)
{
	while (*list) {
		size_t length = strcspn(list, ",");
		unsigned int unit = unit_named(list, length);

		if (!unit) {
			pr_err("units=%s: name " UNIT_NAMES "\n", units);
			return -EINVAL;
		}
		pmuraw_params.units |= unit;
		list += length + (list[length] == ',');
	}
	return 0;
}

int pmuraw_params_parse(void)
{
	if (!cpus) {
		cpumask_copy(&pmuraw_params.cpus, cpu_possible_mask);
	} else if (cpulist_parse(cpus, &pmuraw_params.cpus) ||
		   !cpumask_subset(&pmuraw_params.cpus, cpu_possible_mask)) {
		pr_err("cpus=%s: give a list within %*pbl\n", cpus,
		       cpumask_pr_args(cpu_possible_mask));
		return -EINVAL;
	}

	if (!pmuraw_params.poll_ms || pmuraw_params.poll_ms > MAX_POLL_MS) {
		pr_err("poll_ms=%u: give 1 to %d\n", pmuraw_params.poll_ms, MAX_POLL_MS);
		return -EINVAL;
	}
	return parse_units(units);
}
