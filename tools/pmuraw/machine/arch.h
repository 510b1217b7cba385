/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the tool knows of an architecture. Each has a folder under arch/ and a line in
 * arch/table.c, and no other file tests for one.
 *
 * All of them are built for every machine, since recordings, results and bundles are read
 * on other machines than they come from. Only arch/NAME/native/, which holds instructions,
 * is built for its own architecture alone.
 */
#ifndef PMURAW_MACHINE_ARCH_H
#define PMURAW_MACHINE_ARCH_H

#include <jansson.h>
#include <pmuraw.h>

#include "machine/arch-events.h"
#include "machine/arch-recording.h"
#include "machine/event-set.h"

#define MAX_COUNTERS 64

struct arch_checks;
struct arch_doctor;
struct register_set;

/**
 * struct running_counters - what the PMU of one CPU is counting at one moment
 * @enabled: the counters that are counting, whoever holds them
 * @first_choice: the counter that perf's driver tries first; it goes on from there
 * @types: the event-type register of each counter
 * @events: the event number of each counter
 */
struct running_counters {
	uint64_t enabled;
	unsigned int first_choice;
	uint64_t types[MAX_COUNTERS], events[MAX_COUNTERS];
};

/**
 * struct failure - something that the PMU of a CPU got wrong
 * @cpu: where
 * @check: the id of the check that failed, or NULL for a wrong count
 * @in_sequence: it showed in a sequence, while no other code of the kernel could run
 * @unreachable: the module cannot use the PMU at all, for the reason in &pmuraw_cpu.counting
 */
struct failure {
	int cpu;
	const char *check;
	bool in_sequence, unreachable;
};

struct platform;

/**
 * struct arch - an architecture's names and operations
 * @name: as pmuraw_machine_arch() gives it
 * @machine: as uname gives it; NULL for the generic architecture
 * @elf_machine: the e_machine of its programs
 * @call_relocations: the ELF relocation types with which a module calls a function
 * @doctor: its part in pmuraw doctor
 * @registers: the names and fields of its registers
 * @checks: its checks for validate, its events and its errata
 * @event_lists: how it reads vendors' lists of events
 * @recording: its part in making and reading a perf.data
 * @identity: the ID register of a CPU, or 0 if it is not known
 * @describe_cpu: that in words, for the caller to free. The identity must be known.
 * @add_versions: optional; adds what else tells like cores apart to a result's core type
 * @print_pmu: optional; prints its lines of pmuraw info
 * @add_pmu: optional; fills in its keys of a CPU in pmuraw info --json
 * @identify_platform: optional; finds out what runs beneath the kernel
 * @attribute: optional; names the layer at fault, as machine/layer.h says. It may run
 *	sequences. It returns NULL if a PMU is unreachable for a reason of the user's.
 * @counter_label: optional; the short name of a counter that has more than a number, or NULL
 * @general_counters: the counters that can count any event
 * @event_names: the PMURAW_NAMES_* classes that name its core events
 * @why_not_alone: optional; why the event with that number has no count of its own, or NULL
 * @excludes_perf: optional; whether a raw session keeps perf from counting the same event
 * @perf_counts_both: optional; false if perf accepts two core events, and leaves one at zero
 * @perf_ignores_levels: optional; whether perf accepts a core event's u or k, and counts all levels
 *	when it runs that event with the others of the set
 * @locks_out_perf: a raw session keeps perf from counting, unless perf has an event open first
 * @perf_reassigns: perf hands out all counters anew for each new event, to pinned events first
 * @counts_interrupts: its cores count an instruction and a branch at each interrupt or fault
 * @read_running: optional; returns false if the registers cannot be read
 * @programmed_alike: with @read_running; whether two counts have the same event and filters
 */
struct arch {
	const char *name, *machine;
	uint16_t elf_machine;
	uint32_t call_relocations[2];
	const struct arch_doctor *doctor;
	const struct register_set *registers;
	const struct arch_checks *checks;
	const struct event_list_ops *event_lists;
	const struct recording_ops *recording;

	uint64_t (*identity)(const struct pmuraw_cpu *cpu);
	char *(*describe_cpu)(const struct pmuraw_cpu *cpu);
	void (*add_versions)(const struct pmuraw_cpu *cpu, json_t *core_type);
	void (*print_pmu)(const struct pmuraw_cpu *cpu);
	void (*add_pmu)(const struct pmuraw_cpu *cpu, json_t *entry);

	void (*identify_platform)(struct platform *platform);
	json_t *(*attribute)(const struct failure *failure);

	const char *(*counter_label)(unsigned int counter);
	uint64_t general_counters;
	unsigned int event_names;
	const char *(*why_not_alone)(uint64_t code);
	bool (*excludes_perf)(void);
	bool (*perf_counts_both)(const struct pmuraw_event *one, const struct pmuraw_event *other);
	bool (*perf_ignores_levels)(struct event_set events, size_t event);
	bool locks_out_perf, perf_reassigns, counts_interrupts;
	bool (*read_running)(int cpu, struct running_counters *running);
	bool (*programmed_alike)(const struct pmuraw_cpu *cpu, const struct pmuraw_count *one,
				 const struct pmuraw_count *other);
};

/* Up to NULL. The last is the generic one, which serves any machine that has no other. */
extern const struct arch *const architectures[];

#define for_each_arch(arch)                                                                   \
	for (const struct arch *const *arch##_at = architectures, *arch; (arch = *arch##_at); \
	     arch##_at++)

/* These give the generic architecture for one that is not known. */
const struct arch *arch_of_machine(const struct pmuraw_machine *machine);
/* @name is the library's name for it, or uname's. */
const struct arch *arch_named(const char *name);
const struct arch *arch_of_elf(unsigned int elf_machine);
/* That of this machine. */
const struct arch *host_arch(void);

#endif /* PMURAW_MACHINE_ARCH_H */
