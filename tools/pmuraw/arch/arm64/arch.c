// SPDX-License-Identifier: GPL-2.0-or-later
/* arm64's table of operations. */
#include <elf.h>

#include "arch/arm64/checks.h"
#include "arch/arm64/doctor/doctor.h"
#include "arch/arm64/info.h"
#include "arch/arm64/platform.h"
#include "arch/arm64/pmuv3/features.h"
#include "arch/arm64/registers.h"
#include "machine/machine.h"

static uint64_t identity(const struct pmuraw_cpu *cpu)
{
	return cpu->identity;
}

static char *describe_cpu(const struct pmuraw_cpu *cpu)
{
	return describe_midr(cpu->identity);
}

static const char *counter_label(unsigned int counter)
{
	return counter == CYCLE_COUNTER ? "cycle" : counter == INSTRUCTION_COUNTER ? "instr" : NULL;
}

/* Perf refuses CHAIN, or in older kernels accepts it and never gives it a counter. */
static const char *why_not_alone(uint64_t code)
{
	return code == CHAIN ?
		       "CHAIN counts the overflows of another counter; 'pmuraw validate pmuv3.chain' tests it" :
		       NULL;
}

static bool read_running(int cpu, struct running_counters *running)
{
	struct pmuraw_op ops[NR_COUNTERS + 2] = { { .code = PMURAW_OP_READ, .reg = PMCR_EL0 },
						  { .code = PMURAW_OP_READ,
						    .reg = PMCNTENSET_EL0 } };
	uint64_t usable = machine_cpu(cpu)->usable;
	size_t count = 2;

	for (unsigned int n = 0; n < NR_COUNTERS; n++)
		if (usable & BIT(n))
			ops[count++] = (struct pmuraw_op){ .code = PMURAW_OP_READ,
							   .reg = type_register(n) };
	if (!usable || pmuraw_sequence_run(machine(), cpu, PMURAW_SEQUENCE_LIVE, ops, count, NULL))
		return false;

	*running = (struct running_counters){
		.enabled = ops[0].value & PMCR_E ? ops[1].value & usable : 0,
		.first_choice = CYCLE_COUNTER,
	};
	count = 2;
	for (unsigned int n = 0; n < NR_COUNTERS; n++) {
		if (usable & BIT(n)) {
			running->types[n] = ops[count++].value;
			running->events[n] = event_of_type(n, running->types[n]);
		}
	}
	return true;
}

static bool programmed_alike(const struct pmuraw_cpu *cpu, const struct pmuraw_count *one,
			     const struct pmuraw_count *other)
{
	/* Without EL2, the bit that selects it may read either way. */
	uint64_t filters = ~(uint64_t)TYPE_EVENT & ~(cpu->hyp_kernel ? 0 : TYPE_NSH);

	return !((one->programmed ^ other->programmed) & filters) &&
	       event_of_type((unsigned int)one->counter, one->programmed) ==
		       event_of_type((unsigned int)other->counter, other->programmed);
}

extern const struct event_list_ops arm64_event_lists;
extern const struct recording_ops arm64_recording;

const struct arch arm64_arch = {
	.name = "arm64",
	.machine = "aarch64",
	.elf_machine = EM_AARCH64,
	.call_relocations = { R_AARCH64_CALL26, R_AARCH64_JUMP26 },
	.doctor = &arm64_doctor,
	.registers = &arm64_registers,
	.checks = &arm64_checks,
	.event_lists = &arm64_event_lists,
	.recording = &arm64_recording,

	.identity = identity,
	.describe_cpu = describe_cpu,
	.print_pmu = arm64_print_pmu,
	.add_pmu = arm64_add_pmu,

	.identify_platform = arm64_identify_platform,
	.attribute = arm64_attribute,

	.counter_label = counter_label,
	.general_counters = BIT(CYCLE_COUNTER) - 1,
	.event_names = PMURAW_NAMES_RAW,
	.why_not_alone = why_not_alone,
	.read_running = read_running,
	.programmed_alike = programmed_alike,
};
