// SPDX-License-Identifier: LGPL-2.1-or-later
/* The SBI's events: the firmware's by name, what perf's generic names mean, and which a CPU has. */
#include "arch/riscv/sbi-pmu.h"

#define FIRMWARE(code, name, description)                               \
	{                                                               \
		PMURAW_RISCV_FIRMWARE_EVENT | (code), name, description \
	}
#define REQUESTS(code, name, what)                                 \
	FIRMWARE(code, name "_SENT", what " sent to other harts"), \
		FIRMWARE((code) + 1, name "_RECEIVED", what " received from other harts")

/* The names are those of perf's lists. */
const struct named_event pmr_riscv_events[] = {
	FIRMWARE(0, "FW_MISALIGNED_LOAD", "Misaligned loads that trapped to the firmware"),
	FIRMWARE(1, "FW_MISALIGNED_STORE", "Misaligned stores that trapped to the firmware"),
	FIRMWARE(2, "FW_ACCESS_LOAD", "Load access faults that trapped to the firmware"),
	FIRMWARE(3, "FW_ACCESS_STORE", "Store access faults that trapped to the firmware"),
	FIRMWARE(4, "FW_ILLEGAL_INSN", "Illegal instructions that trapped to the firmware"),
	FIRMWARE(5, "FW_SET_TIMER", "Calls of the firmware to set the timer"),
	REQUESTS(6, "FW_IPI", "Interrupts that the firmware"),
	REQUESTS(8, "FW_FENCE_I", "FENCE.I requests"),
	REQUESTS(10, "FW_SFENCE_VMA", "SFENCE.VMA requests"),
	REQUESTS(12, "FW_SFENCE_VMA_ASID", "SFENCE.VMA requests with an ASID"),
	REQUESTS(14, "FW_HFENCE_GVMA", "HFENCE.GVMA requests"),
	REQUESTS(16, "FW_HFENCE_GVMA_VMID", "HFENCE.GVMA requests with a VMID"),
	REQUESTS(18, "FW_HFENCE_VVMA", "HFENCE.VVMA requests"),
	REQUESTS(20, "FW_HFENCE_VVMA_ASID", "HFENCE.VVMA requests with an ASID"),
	{ 0 },
};

/* The SBI has perf's generic events in perf's order. */
static uint64_t number_of(const struct encoding *encoding)
{
	uint64_t config = encoding->config[0];

	if (encoding->type == PERF_TYPE_HARDWARE)
		return PMURAW_RISCV_STANDARD_EVENT | (config + 1);
	if (encoding->type == PERF_TYPE_HW_CACHE)
		return PMURAW_RISCV_CACHE_EVENT(
			SBI_CACHE_CODE(config & 0xff, config >> 8 & 3, config >> 16 & 1));
	return config;
}

/* The ID register that has a bit for the event, or 0. Nothing lists raw events. */
static uint32_t list_of(uint64_t event)
{
	if (event - PMURAW_RISCV_STANDARD_EVENT < SBI_NR_GENERAL_CODES)
		return PMURAW_RISCV_GENERAL_EVENTS;
	if (event - PMURAW_RISCV_CACHE_EVENT(0) < SBI_CACHE_CODE(SBI_NR_CACHES, 0, 0))
		return PMURAW_RISCV_CACHE_EVENTS;
	if (event - PMURAW_RISCV_FIRMWARE_EVENT < SBI_NR_FIRMWARE_CODES)
		return PMURAW_RISCV_FIRMWARE_EVENTS;
	return 0;
}

bool pmr_riscv_generic_event(uint64_t event, uint32_t *type, uint64_t *config)
{
	uint64_t code = event & 0xffff;

	if (list_of(event) == PMURAW_RISCV_CACHE_EVENTS) {
		*type = PERF_TYPE_HW_CACHE;
		*config = code >> 3 | (code >> 1 & 3) << 8 | (code & 1) << 16;
		return true;
	}
	*type = PERF_TYPE_HARDWARE;
	*config = code - 1;
	return list_of(event) == PMURAW_RISCV_GENERAL_EVENTS && code;
}

/* An event that is not on @list may still have a counter that the module could not ask about. */
static bool is_complete(const struct pmuraw_machine *machine, int cpu, uint32_t list)
{
	uint64_t unasked, counters = list == PMURAW_RISCV_FIRMWARE_EVENTS ?
					     PMURAW_RISCV_FIRMWARE_COUNTERS :
					     PMURAW_RISCV_HPM_COUNTERS;

	return !pmuraw_machine_id_register(machine, cpu, PMURAW_RISCV_UNASKED, &unasked) ||
	       !(unasked & counters);
}

enum pmuraw_support pmr_riscv_support(const struct pmuraw_machine *machine, int cpu,
				      const struct encoding *encoding, uint64_t *code)
{
	const struct pmuraw_cpu *view = &machine->cpus[cpu].view;
	uint64_t mapped;

	*code = number_of(encoding);
	if (list_of(*code) && !pmuraw_machine_id_register(machine, cpu, list_of(*code), &mapped))
		return view->perf_pmu ? PMURAW_SUPPORT_UNKNOWN : PMURAW_SUPPORT_NO;
	if (list_of(*code) && mapped >> *code % 64 & 1)
		return PMURAW_SUPPORT_YES;
	if (list_of(*code) && is_complete(machine, cpu, list_of(*code)))
		return PMURAW_SUPPORT_NO;
	return view->perf_pmu || view->mode ? PMURAW_SUPPORT_UNKNOWN : PMURAW_SUPPORT_NO;
}
