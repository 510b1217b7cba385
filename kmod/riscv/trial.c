// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds out by trying what no register tells: which events the firmware has a counter for, whether
 * mode filters work, and whether two counters can have one event. Supervisor mode cannot read a
 * selector back, and firmware accepts what the hart then ignores.
 *
 * Each trial uses counters that the firmware calls free, and gives them back before interrupts are
 * on again, so perf does not notice it.
 */
#include <asm/tlbflush.h>

#include "riscv/counter.h"
#include "riscv/perf.h"
#include "riscv/trial.h"

/* A counter that is on counts all of these; one that is filtered, a firmware call at most. */
#define ROUNDS 20000
#define TLB_MISSES 16
#define TLB_MISS_EVENT PMURAW_RISCV_CACHE_EVENT(SBI_CACHE_CODE(SBI_DTLB, 0, 1))

enum outcome { UNKNOWN, STAYS, COUNTS };

static const u64 fixed_events[] = { PMURAW_RISCV_CYCLES, PMURAW_RISCV_INSTRUCTIONS };

static void spin(void)
{
	pmuraw_arch_spin(ROUNDS);
}

static void miss_tlb(void)
{
	int i;

	for (i = 0; i < TLB_MISSES; i++) {
		local_flush_tlb_all();
		READ_ONCE(fixed_events[0]);
	}
}

static void execute_illegal_instruction(void)
{
	pmuraw_csr_value(RISCV_MCOUNTEREN);
}

/* Starts a configured counter, and tells whether @work adds @least events to it. */
static enum outcome try_counter(struct hart_pmu *pmu, int index, void (*work)(void), u64 least)
{
	u64 before, after;

	if (index < 0 || !pmuraw_counter_start(pmu, index, 1) ||
	    !pmuraw_counter_read(pmu, index, &before))
		return UNKNOWN;
	work();
	if (!pmuraw_counter_read(pmu, index, &after))
		return UNKNOWN;
	return after - before >= least ? COUNTS : STAYS;
}

/* Asking for an hpmcounter may change the filters of cycle or instret, if the firmware picks that. */
static u64 hpm_counters_for(const struct hart_pmu *pmu, u64 event)
{
	return pmuraw_fixed_counter_for(event) & pmuraw_perf_counters(pmu) ?
		       0 :
		       pmu->cpu->info.usable & HPM_COUNTERS;
}

static enum outcome try_hpm(struct hart_pmu *pmu, u64 event, u64 filters)
{
	int index = pmuraw_sbi_configure(pmu, hpm_counters_for(pmu, event), event, filters);
	enum outcome outcome = try_counter(pmu, index, spin, ROUNDS / 2);

	if (index >= 0)
		pmuraw_sbi_release(pmu, index);
	return outcome;
}

static enum outcome try_fixed(struct hart_pmu *pmu, unsigned int index, u64 filters)
{
	enum outcome outcome;

	if (!pmuraw_fixed_borrow(pmu, index, filters))
		return UNKNOWN;
	outcome = try_counter(pmu, index, spin, ROUNDS / 2);
	pmuraw_fixed_return(pmu, index, ROUNDS);
	return outcome;
}

/* Where no hpmcounter can count cycles or instructions, the ISA string is believed. */
static bool has_filters(struct hart_pmu *pmu)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(fixed_events); i++)
		if (try_hpm(pmu, fixed_events[i], 0) == COUNTS)
			return try_hpm(pmu, fixed_events[i], PMURAW_RISCV_SINH) == STAYS;
	return pmu->features & PMURAW_RISCV_HAS_SSCOFPMF;
}

static bool has_fixed_filters(struct hart_pmu *pmu)
{
	u64 free = pmu->cpu->info.usable & FIXED_COUNTERS & ~pmuraw_perf_counters(pmu);

	return free && try_fixed(pmu, __ffs64(free), 0) == COUNTS &&
	       try_fixed(pmu, __ffs64(free), PMURAW_RISCV_SINH) == STAYS;
}

/* Whether one of two counters with @event misses it. Perf may have the one that counts. */
static bool is_exclusive(struct hart_pmu *pmu, u64 among, u64 event, void (*work)(void), u64 least)
{
	int first = pmuraw_sbi_configure(pmu, among, event, 0), second;
	enum outcome one, other;

	if (first < 0)
		return false;
	one = try_counter(pmu, first, work, least);
	second = pmuraw_sbi_configure(pmu, among & ~BIT_ULL(first), event, 0);
	other = try_counter(pmu, second, work, least);

	if (second >= 0)
		pmuraw_sbi_release(pmu, second);
	pmuraw_sbi_release(pmu, first);
	if (one == STAYS)
		return pmuraw_perf_has_event(pmu, event);
	if (one != COUNTS || other != STAYS)
		return false;

	/* A counter that is dead by itself is another defect. */
	second = pmuraw_sbi_configure(pmu, BIT_ULL(second), event, 0);
	other = try_counter(pmu, second, work, least);
	if (second >= 0)
		pmuraw_sbi_release(pmu, second);
	return other == COUNTS;
}

/* Without Sscofpmf, OpenSBI gives neither cycles nor instructions an hpmcounter. */
static bool has_exclusive_events(struct hart_pmu *pmu)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(fixed_events); i++)
		if (is_exclusive(pmu, hpm_counters_for(pmu, fixed_events[i]), fixed_events[i], spin,
				 ROUNDS / 2))
			return true;
	return is_exclusive(pmu, hpm_counters_for(pmu, TLB_MISS_EVENT), TLB_MISS_EVENT, miss_tlb,
			    TLB_MISSES / 2);
}

static bool has_exclusive_firmware_events(struct hart_pmu *pmu)
{
	return is_exclusive(pmu, pmu->cpu->info.usable & FIRMWARE_COUNTERS,
			    PMURAW_RISCV_FIRMWARE_EVENT | SBI_FW_ILLEGAL_INSN,
			    execute_illegal_instruction, 1);
}

/* Bit n of the result is set if one of @among can take the event @first + n, for n in @codes. */
static u64 mapped_events(struct hart_pmu *pmu, u64 among, u64 first, u64 codes)
{
	unsigned int code;
	u64 mapped = 0;
	int index;

	for_each_bit(code, codes) {
		local_irq_disable();
		index = pmuraw_sbi_configure(pmu, among & pmu->cpu->info.usable, first + code, 0);
		if (index >= 0) {
			pmuraw_sbi_release(pmu, index);
			mapped |= BIT_ULL(code);
		} else {
			pmu->unasked |= among & (pmu->excluded | pmuraw_perf_counters(pmu));
		}
		local_irq_enable();
	}
	return mapped;
}

static void list_events(struct hart_pmu *pmu)
{
	/* Each cache has eight codes, of which six are defined. */
	u64 cache_codes = 0x3f3f3f3f3f3f3f3f & GENMASK_ULL(8 * SBI_NR_CACHES - 1, 0);
	u64 fixed_codes = GENMASK_ULL(2, 1), other_codes = GENMASK_ULL(SBI_NR_GENERAL_CODES - 1, 3);
	struct pmuraw_cpu *cpu = pmu->cpu;

	pmuraw_cpu_keep_id(cpu, PMURAW_RISCV_GENERAL_EVENTS,
			   fixed_codes | mapped_events(pmu, HPM_COUNTERS,
						       PMURAW_RISCV_STANDARD_EVENT, other_codes));
	pmuraw_cpu_keep_id(cpu, PMURAW_RISCV_CACHE_EVENTS,
			   mapped_events(pmu, HPM_COUNTERS, PMURAW_RISCV_CACHE_EVENT(0),
					 cache_codes));
	pmuraw_cpu_keep_id(cpu, PMURAW_RISCV_FIRMWARE_EVENTS,
			   mapped_events(pmu, FIRMWARE_COUNTERS, PMURAW_RISCV_FIRMWARE_EVENT,
					 GENMASK_ULL(SBI_NR_FIRMWARE_CODES - 1, 0)));
	pmuraw_cpu_keep_id(cpu, PMURAW_RISCV_UNASKED, pmu->unasked);
}

void pmuraw_run_trials(struct hart_pmu *pmu)
{
	static const struct {
		u32 feature;
		bool (*is_present)(struct hart_pmu *pmu);
	} trials[] = {
		{ PMURAW_RISCV_HAS_FILTERS, has_filters },
		{ PMURAW_RISCV_HAS_FIXED_FILTERS, has_fixed_filters },
		{ PMURAW_RISCV_HAS_EXCLUSIVE_EVENTS, has_exclusive_events },
		{ PMURAW_RISCV_HAS_EXCLUSIVE_FIRMWARE_EVENTS, has_exclusive_firmware_events },
	};
	u64 among = pmu->cpu->info.usable & HPM_COUNTERS;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(trials); i++) {
		local_irq_disable();
		if (trials[i].is_present(pmu))
			pmu->features |= trials[i].feature;
		local_irq_enable();
	}
	list_events(pmu);
	if (pmu->perf)
		return;

	/* Asking later could change the filters of a claim that has cycle or instret. */
	local_irq_disable();
	pmu->cycles_mask = pmuraw_sbi_counters_for(pmu, among, PMURAW_RISCV_CYCLES);
	pmu->instructions_mask = pmuraw_sbi_counters_for(pmu, among, PMURAW_RISCV_INSTRUCTIONS);
	local_irq_enable();
}
