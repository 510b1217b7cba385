// SPDX-License-Identifier: GPL-2.0-only
/* Learns what one CPU has from CPUID, and believes it only after safe accesses have worked. */
#define pr_fmt(fmt) "pmuraw: " fmt

#include "x86/ibs.h"
#include "x86/pebs.h"

#define LEAF_HYPERVISOR 0x40000000
#define FEATURE_HYPERVISOR BIT(31)
/* EBX of leaf 0: "Auth" and "Hygo". */
#define VENDOR_AMD 0x68747541
#define VENDOR_HYGON 0x6f677948
#define NMI_VECTOR_NUMBER 2

static void keep_id(struct pmuraw_cpu *cpu, u32 reg, u64 value)
{
	if (!WARN_ON_ONCE(cpu->info.nr_id_regs == PMURAW_MAX_ID_REGS))
		cpu->info.id_regs[cpu->info.nr_id_regs++] =
			(struct pmuraw_ioc_reg){ .reg = reg, .value = value };
}

/* This and the next also keep the value for user space. */
void pmuraw_read_leaf(struct pmuraw_cpu *cpu, u32 leaf, u32 subleaf, u32 regs[4])
{
	pmuraw_hw_cpuid(leaf, subleaf, regs);
	keep_id(cpu, PMURAW_X86_CPUID(leaf, subleaf, 0), (u64)regs[EBX] << 32 | regs[EAX]);
	keep_id(cpu, PMURAW_X86_CPUID(leaf, subleaf, 1), (u64)regs[EDX] << 32 | regs[ECX]);
}

/* The value is 0 if the register faults, or may not be read. */
bool pmuraw_read_id(struct pmuraw_cpu *cpu, u32 msr, u64 *value)
{
	if (pmuraw_params.id_only || !pmuraw_msr_try_read(msr, value)) {
		*value = 0;
		return false;
	}
	keep_id(cpu, msr, *value);
	return true;
}

static void identify(struct x86_pmu *pmu)
{
	u32 vendor[4], features[4], hypervisor[4];
	u64 microcode;

	pmuraw_read_leaf(pmu->cpu, 0, 0, vendor);
	pmuraw_read_leaf(pmu->cpu, 1, 0, features);
	pmu->amd = vendor[EBX] == VENDOR_AMD || vendor[EBX] == VENDOR_HYGON;
	pmu->family = x86_family(features[EAX]);
	pmu->model = x86_model(features[EAX]);
	pmu->virtual = features[ECX] & FEATURE_HYPERVISOR;
	if (pmu->virtual)
		pmuraw_read_leaf(pmu->cpu, LEAF_HYPERVISOR, 0, hypervisor);

	if (pmu->amd)
		pmuraw_amd_probe(pmu);
	else
		pmuraw_intel_probe(pmu, vendor[EAX], features);
	pmuraw_read_id(pmu->cpu, REG_MICROCODE, &microcode);
}

/* An emulator may ignore writes to registers that it lacks, and read them as zero. */
static bool keeps_writes(u32 msr)
{
	u64 old, changed, seen;

	if (!pmuraw_msr_try_read(msr, &old))
		return false;
	changed = (old & U16_MAX) ^ U16_MAX;
	if (!pmuraw_msr_try_write(msr, changed) || !pmuraw_msr_try_read(msr, &seen))
		return false;
	pmuraw_msr_try_write(msr, old);
	/* Wrong bits are for a check to find, which needs the module to run. */
	return seen != old;
}

/* Returns a register that does not work, or 0. */
static u32 find_broken_register(const struct x86_pmu *pmu)
{
	u64 usable = pmu->cpu->info.usable, idle, value;
	const struct x86_layout *layout = &pmu->layout;
	unsigned int index;

	if (layout->control && !pmuraw_msr_try_read(layout->control, &value))
		return layout->control;
	if (layout->status && !pmuraw_msr_try_read(layout->status, &value))
		return layout->status;

	for_each_bit(index, usable) {
		if (!pmuraw_msr_try_read(select_register(pmu, index), &value))
			return select_register(pmu, index);
		if (!pmuraw_msr_try_read(count_register(pmu, index), &value))
			return count_register(pmu, index);
	}

	idle = usable & ~pmuraw_enabled_by_others(pmu);
	if (idle && !keeps_writes(count_register(pmu, __ffs64(idle))))
		return count_register(pmu, __ffs64(idle));
	return 0;
}

/* Firmware that counts may have the interrupt too, as an SMI. */
static bool interrupt_is_free(const struct x86_pmu *pmu)
{
	u32 lvt = pmuraw_hw_apic_read(LVT_COUNTERS);

	return lvt & LVT_MASKED || (lvt & LVT_MODE) == LVT_NMI || !pmuraw_enabled_by_others(pmu);
}

static bool has_sane_widths(const struct pmuraw_ioc_cpu *info)
{
	return info->counter_bits >= 32 && info->counter_bits <= 64 &&
	       (!(info->implemented & ~GENERAL_COUNTERS) ||
		(info->fixed_bits >= 32 && info->fixed_bits <= 64));
}

static enum pmuraw_why probe_counters(struct x86_pmu *pmu, u32 *broken)
{
	struct pmuraw_ioc_cpu *info = &pmu->cpu->info;
	unsigned int units = pmuraw_params.units;

	if (!(info->implemented & GENERAL_COUNTERS))
		return pmu->virtual ? PMURAW_WHY_HYPERVISOR : PMURAW_WHY_NO_PMU;
	if (!has_sane_widths(info))
		return PMURAW_WHY_FOREIGN_PMU;
	if (pmuraw_params.id_only)
		return PMURAW_WHY_ID_ONLY;

	info->usable = info->implemented & ((units & PMURAW_UNIT_EVENTS ? GENERAL_COUNTERS : 0) |
					    (units & PMURAW_UNIT_FIXED ? ~GENERAL_COUNTERS : 0));
	info->usable &= ~pmu->clobbered;
	if (!info->usable)
		return PMURAW_WHY_UNIT_EXCLUDED;

	*broken = find_broken_register(pmu);
	if (*broken) {
		info->usable = 0;
		return pmu->virtual ? PMURAW_WHY_HYPERVISOR : PMURAW_WHY_BROKEN_REGISTER;
	}

	if (units & PMURAW_UNIT_INTERRUPT && interrupt_is_free(pmu)) {
		info->flags |= PMURAW_CPUF_NMI;
		info->interrupt = NMI_VECTOR_NUMBER;
	}
	pmu->cpu->mode = &pmuraw_owner_mode;
	return PMURAW_WHY_NONE;
}

void pmuraw_arch_probe(struct pmuraw_cpu *cpu)
{
	struct x86_pmu *pmu = pmu_of(cpu);
	u32 broken = 0;

	pmu->cpu = cpu;
	identify(pmu);

	/* Perf must not start a counter between our look at it and our write. */
	local_irq_disable();
	cpu->info.why = probe_counters(pmu, &broken);
	local_irq_enable();

	if (broken)
		pr_info("cpu%u: no PMU (MSR %#x faults, or ignores writes)\n", cpu->id, broken);
	else if (!cpu->info.implemented)
		pr_info("cpu%u: no PMU (CPUID shows no counters)\n", cpu->id);

	pmuraw_pebs_probe(pmu);
	pmuraw_ibs_probe(pmu);
}
