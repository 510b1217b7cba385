/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where the driver meets the machine. The test build puts tests/model/arm64/hw in
 * this header's place, and nothing else differs.
 */
#ifndef PMURAW_HW_H
#define PMURAW_HW_H

#include <asm/barrier.h>
#include <linux/bug.h>
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/mm.h>

#include "uapi/pmuraw.h"

#define PMURAW_HW_SIMULATED false

/*
 * MRS and MSR take the register from the instruction word, so each needs a case
 * of its own. They are spelt by number because older assemblers lack the names.
 */
#define HW_NAME(op0, op1, crn, crm, op2) "S" #op0 "_" #op1 "_C" #crn "_C" #crm "_" #op2

#define HW_READ(...)                                                         \
	case PMURAW_ARM64_REG(__VA_ARGS__):                                  \
		asm volatile("mrs %0, " HW_NAME(__VA_ARGS__) : "=r"(value)); \
		break

#define HW_WRITE(...)                                                            \
	case PMURAW_ARM64_REG(__VA_ARGS__):                                      \
		asm volatile("msr " HW_NAME(__VA_ARGS__) ", %0" : : "r"(value)); \
		break

#define HW_EIGHT(ACCESS, crm)     \
	ACCESS(3, 3, 14, crm, 0); \
	ACCESS(3, 3, 14, crm, 1); \
	ACCESS(3, 3, 14, crm, 2); \
	ACCESS(3, 3, 14, crm, 3); \
	ACCESS(3, 3, 14, crm, 4); \
	ACCESS(3, 3, 14, crm, 5); \
	ACCESS(3, 3, 14, crm, 6); \
	ACCESS(3, 3, 14, crm, 7)

#define HW_READ_WRITE_REGISTERS(ACCESS)                                      \
	ACCESS(3, 0, 9, 9, 0); /* PMSCR_EL1 */                               \
	ACCESS(3, 0, 9, 9, 1); /* PMSNEVFR_EL1 */                            \
	ACCESS(3, 0, 9, 9, 2); /* PMSICR_EL1 */                              \
	ACCESS(3, 0, 9, 9, 3); /* PMSIRR_EL1 */                              \
	ACCESS(3, 0, 9, 9, 4); /* PMSFCR_EL1 */                              \
	ACCESS(3, 0, 9, 9, 5); /* PMSEVFR_EL1 */                             \
	ACCESS(3, 0, 9, 9, 6); /* PMSLATFR_EL1 */                            \
	ACCESS(3, 0, 9, 10, 0); /* PMBLIMITR_EL1 */                          \
	ACCESS(3, 0, 9, 10, 1); /* PMBPTR_EL1 */                             \
	ACCESS(3, 0, 9, 10, 3); /* PMBSR_EL1 */                              \
	ACCESS(3, 0, 9, 14, 1); /* PMINTENSET_EL1 */                         \
	ACCESS(3, 0, 9, 14, 2); /* PMINTENCLR_EL1 */                         \
	ACCESS(3, 3, 9, 4, 0); /* PMICNTR_EL0 */                             \
	ACCESS(3, 3, 9, 6, 0); /* PMICFILTR_EL0 */                           \
	ACCESS(3, 3, 9, 12, 0); /* PMCR_EL0 */                               \
	ACCESS(3, 3, 9, 12, 1); /* PMCNTENSET_EL0 */                         \
	ACCESS(3, 3, 9, 12, 2); /* PMCNTENCLR_EL0 */                         \
	ACCESS(3, 3, 9, 12, 3); /* PMOVSCLR_EL0 */                           \
	ACCESS(3, 3, 9, 12, 5); /* PMSELR_EL0 */                             \
	ACCESS(3, 3, 9, 13, 0); /* PMCCNTR_EL0 */                            \
	ACCESS(3, 3, 9, 13, 1); /* PMXEVTYPER_EL0 */                         \
	ACCESS(3, 3, 9, 13, 2); /* PMXEVCNTR_EL0 */                          \
	ACCESS(3, 3, 9, 14, 0); /* PMUSERENR_EL0 */                          \
	ACCESS(3, 3, 9, 14, 3); /* PMOVSSET_EL0 */                           \
	HW_EIGHT(ACCESS, 8); /* PMEVCNTR<n>_EL0 */                           \
	HW_EIGHT(ACCESS, 9);                                                 \
	HW_EIGHT(ACCESS, 10);                                                \
	HW_EIGHT(ACCESS, 11);                                                \
	HW_EIGHT(ACCESS, 12); /* PMEVTYPER<n>_EL0, and last PMCCFILTR_EL0 */ \
	HW_EIGHT(ACCESS, 13);                                                \
	HW_EIGHT(ACCESS, 14);                                                \
	HW_EIGHT(ACCESS, 15)

static __always_inline u64 pmuraw_hw_read(u32 reg)
{
	u64 value = 0;

	switch (reg) {
		HW_READ(3, 0, 0, 0, 0); /* MIDR_EL1 */
		HW_READ(3, 0, 0, 0, 5); /* MPIDR_EL1 */
		HW_READ(3, 0, 0, 0, 6); /* REVIDR_EL1 */
		HW_READ(3, 0, 0, 4, 0); /* ID_AA64PFR0_EL1 */
		HW_READ(3, 0, 0, 5, 0); /* ID_AA64DFR0_EL1 */
		HW_READ(3, 0, 0, 5, 1); /* ID_AA64DFR1_EL1 */
		HW_READ(3, 0, 4, 2, 2); /* CurrentEL */
		HW_READ(3, 0, 9, 9, 7); /* PMSIDR_EL1 */
		HW_READ(3, 0, 9, 10, 7); /* PMBIDR_EL1 */
		HW_READ(3, 0, 9, 14, 6); /* PMMIR_EL1 */
		HW_READ(3, 3, 9, 12, 6); /* PMCEID0_EL0 */
		HW_READ(3, 3, 9, 12, 7); /* PMCEID1_EL0 */
		HW_READ_WRITE_REGISTERS(HW_READ);
	default:
		WARN_ON_ONCE(1);
	}
	return value;
}

static __always_inline void pmuraw_hw_write(u32 reg, u64 value)
{
	switch (reg) {
		HW_WRITE(3, 3, 9, 12, 4); /* PMSWINC_EL0 */
		HW_READ_WRITE_REGISTERS(HW_WRITE);
	default:
		WARN_ON_ONCE(1);
	}
}

static inline void pmuraw_hw_isb(void)
{
	isb();
}

static inline void pmuraw_hw_dsb(void)
{
	dsb(sy);
}

/* PSB CSYNC, which older assemblers do not know. */
static inline void pmuraw_hw_psb(void)
{
	asm volatile("hint #17" : : : "memory");
}

static inline void pmuraw_hw_dsb_nsh(void)
{
	dsb(nsh);
}

static inline bool pmuraw_hw_page_tables_isolated(void)
{
	return arm64_kernel_unmapped_at_el0();
}

static inline int pmuraw_hw_spe_request_irq(int irq, irq_handler_t handler, void __percpu *argument)
{
	return request_percpu_irq(irq, handler, "pmuraw-spe", argument);
}

static inline void pmuraw_hw_spe_free_irq(int irq, void __percpu *argument)
{
	free_percpu_irq(irq, argument);
}

static inline void pmuraw_hw_spe_enable_irq(int irq, bool enable)
{
	if (enable)
		enable_percpu_irq(irq, IRQ_TYPE_NONE);
	else
		disable_percpu_irq(irq);
}

static inline int pmuraw_hw_init(void)
{
	return 0;
}

static inline void pmuraw_hw_exit(void)
{
}

#endif /* PMURAW_HW_H */
