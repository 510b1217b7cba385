// SPDX-License-Identifier: GPL-2.0-or-later
/* Vendors' event names, from libpfm4. */
#include <perfmon/pfmlib_perf_event.h>

#include "cli.h"

static void define_one(struct pmuraw_events *events, const pfm_pmu_info_t *pmu, const char *event,
		       const char *mask, const char *description, const struct pmuraw_cpuset *cpus)
{
	struct perf_event_attr attr = { 0 };
	pfm_perf_encode_arg_t encoded = { .attr = &attr, .size = sizeof(encoded) };
	char *query = format("%s::%s%s%s", pmu->name, event, mask ? ":" : "", mask ? mask : "");
	char *name = format("%s%s%s", event, mask ? "." : "", mask ? mask : "");
	char terms[64];
	struct pmuraw_definition definition = {
		.size = sizeof(definition),
		.name = name,
		.terms = terms,
		.description = description,
		.cpus = cpus,
	};

	/* An event that needs a mask has no encoding without one. */
	if (pfm_get_os_event_encoding(query, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &encoded) ==
	    PFM_SUCCESS) {
		snprintf(terms, sizeof(terms), "config=0x%" PRIx64 ",config1=0x%" PRIx64,
			 attr.config, attr.config1);
		pmuraw_events_define(events, &definition);
	}
	free(name);
	free(query);
}

static void define_with_masks(struct pmuraw_events *events, const pfm_pmu_info_t *pmu, int index,
			      const struct pmuraw_cpuset *cpus)
{
	pfm_event_info_t event = { .size = sizeof(event) };

	if (pfm_get_event_info(index, PFM_OS_NONE, &event) != PFM_SUCCESS)
		return;

	define_one(events, pmu, event.name, NULL, event.desc, cpus);
	for (int i = 0; i < event.nattrs; i++) {
		pfm_event_attr_info_t mask = { .size = sizeof(mask) };

		if (pfm_get_event_attr_info(index, i, PFM_OS_NONE, &mask) == PFM_SUCCESS &&
		    mask.type == PFM_ATTR_UMASK)
			define_one(events, pmu, event.name, mask.name, mask.desc, cpus);
	}
}

/*
 * libpfm4 recognises a machine by its first CPU. On another kind of core the
 * same number would count something else, so the names hold for that kind only.
 */
void define_vendor_events(struct pmuraw_events *events)
{
	const struct pmuraw_cpuset *online = pmuraw_machine_online(machine());
	struct pmuraw_cpuset cpus = cpus_like(online, pmuraw_cpuset_next(online, -1));

	if (pfm_initialize() != PFM_SUCCESS)
		return;

	for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (pfm_get_pmu_info(id, &pmu) != PFM_SUCCESS || !pmu.is_present ||
		    pmu.type != PFM_PMU_TYPE_CORE)
			continue;
		for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index))
			define_with_masks(events, &pmu, index, &cpus);
	}
	pfm_terminate();
}
