// SPDX-License-Identifier: GPL-2.0-or-later
/* This machine's CPUs: their types, their events, and running on them. */
#include <sched.h>

#include "base/failure.h"
#include "base/memory.h"
#include "machine/machine.h"
#include "output/json.h"

const struct pmuraw_machine *machine(void)
{
	static struct pmuraw_machine *opened;

	if (!opened)
		check(pmuraw_machine_open(&opened));
	return opened;
}

/* Each is parsed once: a list has room for only so many. */
const struct pmuraw_event *machine_event(const char *name)
{
	static struct pmuraw_events *events;
	size_t i;

	if (!events)
		check(pmuraw_events_new(machine(), &events));
	for (i = 0; i < pmuraw_events_count(events); i++)
		if (!strcmp(pmuraw_events_array(events)[i]->name, name))
			return pmuraw_events_array(events)[i];
	check(pmuraw_events_parse(events, name));
	return pmuraw_events_array(events)[i];
}

const struct pmuraw_cpu *machine_cpu(int cpu)
{
	return pmuraw_machine_cpu(machine(), cpu);
}

struct pmuraw_cpuset cpus_like(const struct pmuraw_cpuset *cpus, int cpu)
{
	struct pmuraw_cpuset like = { 0 };

	pmuraw_for_each_cpu(other, cpus)
		if (machine_cpu(other)->core_type == machine_cpu(cpu)->core_type)
			pmuraw_cpuset_add(&like, other);
	return like;
}

struct pmuraw_cpuset one_of_each_type(const struct pmuraw_cpuset *cpus)
{
	struct pmuraw_cpuset firsts = { 0 }, types = { 0 };

	pmuraw_for_each_cpu(cpu, cpus) {
		if (!pmuraw_cpuset_has(&types, machine_cpu(cpu)->core_type))
			pmuraw_cpuset_add(&firsts, cpu);
		pmuraw_cpuset_add(&types, machine_cpu(cpu)->core_type);
	}
	return firsts;
}

struct pmuraw_cpuset only_cpu(int cpu)
{
	struct pmuraw_cpuset set = { 0 };

	pmuraw_cpuset_add(&set, cpu);
	return set;
}

char *cpu_list(const struct pmuraw_cpuset *cpus)
{
	return allocated(pmuraw_cpuset_format(cpus));
}

json_t *json_cpus(const struct pmuraw_cpuset *cpus)
{
	return json_owning(cpu_list(cpus));
}

/* The kernel's masks are arrays of long, which on a little-endian machine ours are too. */
struct pmuraw_cpuset allowed_cpus(void)
{
	const struct pmuraw_cpuset *online = pmuraw_machine_online(machine());
	struct pmuraw_cpuset allowed = *online;

	sched_getaffinity(0, sizeof(allowed), (void *)&allowed);
	for (size_t i = 0; i < ARRAY_SIZE(allowed.bits); i++)
		allowed.bits[i] &= online->bits[i];
	return allowed;
}

bool run_on(const struct pmuraw_cpuset *cpus)
{
	return !sched_setaffinity(0, sizeof(*cpus), (const void *)cpus);
}
