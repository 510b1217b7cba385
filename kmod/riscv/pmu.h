/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMURAW_RISCV_PMU_H
#define PMURAW_RISCV_PMU_H

#include <pmuraw-hw.h>

#include "core/arch.h"
#include "core/claim.h"
#include "uapi/pmuraw-riscv.h"

#define NR_COUNTERS 64
#define FIXED_COUNTERS PMURAW_RISCV_FIXED_COUNTERS
#define HPM_COUNTERS PMURAW_RISCV_HPM_COUNTERS
#define FIRMWARE_COUNTERS PMURAW_RISCV_FIRMWARE_COUNTERS
#define MODE_FILTERS \
	(PMURAW_RISCV_SINH | PMURAW_RISCV_UINH | PMURAW_RISCV_VSINH | PMURAW_RISCV_VUINH)

/* Cycle and instret run from reset, and programs may rely on that. */
struct fixed_state {
	u64 value;
	bool running;
	u64 count_before; /* of the event that has borrowed it */
};

/**
 * struct sequence_state - the sequence that is running
 * @checked: the arguments of its next SBI call, while it is being checked
 * @arguments: the same, while it runs
 * @answer: to its last call
 * @user_access: what to restore to scounteren
 * @perf_counters: if not 0, perf has these counters, and the sequence does nothing
 * @trapped: the register whose access has trapped, or 0
 */
struct sequence_state {
	u64 checked[PMURAW_RISCV_NR_SBI_ARGUMENTS];
	u64 arguments[PMURAW_RISCV_NR_SBI_ARGUMENTS];
	struct sbi_answer answer;
	u64 user_access;
	u64 perf_counters;
	u32 trapped;
};

/**
 * struct hart_pmu - one CPU's PMU; it lasts as long as the module
 * @cpu: the CPU; NULL until it is probed
 * @perf: the kernel's driver, in shared mode
 * @features: PMURAW_RISCV_HAS_* flags
 * @has_scountovf: that CSR can be read
 * @excluded: the counters that the load parameters leave out
 * @unasked: those that could not be offered to the firmware when events were listed
 * @sbi_number: the firmware's number for each counter
 * @index: the counter for each of the firmware's numbers, or -1
 * @bits: the width of each counter
 * @delegated: the hpmcounters that are started and stopped through Ssccfg's CSRs
 * @selector: for each of those that counts, its event selector as the firmware wrote it
 * @cycles_mask: the hpmcounters that can count cycles
 * @instructions_mask: and instructions
 * @borrowed: what to restore to cycle and instret, by their numbers
 * @noticed: the counters whose overflow flag has been seen since they were started
 * @granted: the bits that claims have added to scounteren
 * @spurious: how many interrupts in a row no overflow has explained
 * @sequence: the sequence that is running
 */
struct hart_pmu {
	struct pmuraw_cpu *cpu;
	struct pmu *perf;
	u32 features;
	bool has_scountovf;
	u64 excluded, unasked;
	u8 sbi_number[NR_COUNTERS];
	s8 index[NR_COUNTERS];
	u8 bits[NR_COUNTERS];
	u64 delegated;
	u64 selector[RISCV_NR_CSR_COUNTERS];
	u64 cycles_mask, instructions_mask;

	struct fixed_state borrowed[PMURAW_RISCV_INSTRET + 1];
	u64 noticed;
	u64 granted;
	unsigned int spurious;
	struct sequence_state sequence;
};

extern struct hart_pmu __percpu *pmuraw_pmus;

static inline struct hart_pmu *pmu_of(const struct pmuraw_cpu *cpu)
{
	return per_cpu_ptr(pmuraw_pmus, cpu->id);
}

static inline bool is_fixed(unsigned int index)
{
	return FIXED_COUNTERS & BIT_ULL(index);
}

static inline bool is_firmware(unsigned int index)
{
	return index >= PMURAW_RISCV_FIRST_FIRMWARE_COUNTER;
}

static inline bool is_firmware_event(u64 event)
{
	return event & PMURAW_RISCV_FIRMWARE_EVENT;
}

/* Firmware that is given no other selector for a standard event takes its index. */
static inline bool may_be_same_event(u64 one, u64 other)
{
	return one == other ||
	       (!is_firmware_event(one) && (one ^ other) == PMURAW_RISCV_STANDARD_EVENT);
}

static inline u64 width_mask(const struct pmuraw_counter *counter)
{
	return U64_MAX >> (64 - counter->count.bits);
}

#define for_each_bit(index, mask)                     \
	for (index = 0; index < NR_COUNTERS; index++) \
		if ((mask)&BIT_ULL(index))

#endif /* PMURAW_RISCV_PMU_H */
