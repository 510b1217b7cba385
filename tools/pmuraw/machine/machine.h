/* SPDX-License-Identifier: GPL-2.0-or-later */
/* This machine and its CPUs. It is opened on first use, and lasts as long as the process. */
#ifndef PMURAW_MACHINE_MACHINE_H
#define PMURAW_MACHINE_MACHINE_H

#include <pmuraw.h>
#include <jansson.h>

#include "base/common.h"

const struct pmuraw_machine *machine(void);
const struct pmuraw_cpu *machine_cpu(int cpu);
/* An event that the tool itself counts, such as "task-clock:u". It lasts as long as the process. */
const struct pmuraw_event *machine_event(const char *name);
/* The first CPU of each core type among @cpus; the CPUs among @cpus that are like @cpu. */
struct pmuraw_cpuset one_of_each_type(const struct pmuraw_cpuset *cpus);
struct pmuraw_cpuset cpus_like(const struct pmuraw_cpuset *cpus, int cpu);
struct pmuraw_cpuset only_cpu(int cpu);
char *cpu_list(const struct pmuraw_cpuset *cpus);
json_t *json_cpus(const struct pmuraw_cpuset *cpus);
/* Where this process may run. */
struct pmuraw_cpuset allowed_cpus(void);
bool run_on(const struct pmuraw_cpuset *cpus);

#endif /* PMURAW_MACHINE_MACHINE_H */
