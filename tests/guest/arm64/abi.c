// SPDX-License-Identifier: GPL-2.0-or-later
/* What a sequence may do with each kind of register, and what a counter may be asked for. */
#include "guest/common/abi.h"

#define PMCR PMURAW_ARM64_REG(3, 3, 9, 12, 0)
#define PMSWINC PMURAW_ARM64_REG(3, 3, 9, 12, 4)
#define PMSELR PMURAW_ARM64_REG(3, 3, 9, 12, 5)
#define PMCEID0 PMURAW_ARM64_REG(3, 3, 9, 12, 6)
#define PMXEVCNTR PMURAW_ARM64_REG(3, 3, 9, 13, 2)
#define PMEVCNTR(n) (PMURAW_ARM64_REG(3, 3, 14, 8, 0) + (n))
#define TTBR1 PMURAW_ARM64_REG(3, 0, 2, 0, 1)

TEST(abi, a_sequence_is_refused_for_any_access_that_could_fault)
{
	assert_true(SEQUENCE_REFUSED(0, ENODEV, NO_REGISTER, READ(PMCR), WRITE(TTBR1, 0)));
	assert_true(SEQUENCE_REFUSED(0, ENODEV, NO_REGISTER, READ(PMEVCNTR(6))));
	assert_true(SEQUENCE_REFUSED(0, EINVAL, NOT_READABLE, READ(PMSWINC)));
	assert_true(SEQUENCE_REFUSED(0, EINVAL, WRITE_MASK, WRITE(PMCEID0, 0)));
	assert_true(SEQUENCE_REFUSED(0, EINVAL, WRITE_MASK, WRITE(PMCR, 1 << 8)));
	assert_true(SEQUENCE_REFUSED(0, EINVAL, SELECTOR, READ(PMXEVCNTR)));
	assert_true(SEQUENCE_REFUSED(0, EINVAL, SELECTOR, WRITE(PMSELR, 31), READ(PMXEVCNTR)));
	assert_true(SEQUENCE_REFUSED(0, EINVAL, SELECTOR, WRITE(PMSELR, 0), LOOP(2, 2),
				     READ(PMXEVCNTR), WRITE(PMSELR, 6)));
}

/* On QEMU's Cortex-A76, which has counters of 32 bits and no CHAIN event. */
TEST(parameters, what_a_counter_is_too_narrow_for_is_refused)
{
	struct pmuraw_ioc_counter wide = { .flags = PMURAW_CF_USER | PMURAW_CF_WIDE, .config = 8 };
	struct pmuraw_ioc_counter loaded = { .flags = PMURAW_CF_USER,
					     .config = 8,
					     .preload = UINT64_C(1) << 32 };

	reload_module("");
	assert_true(counter_is_refused(wide, EOPNOTSUPP, PMURAW_WHY_NO_CHAIN));
	assert_true(counter_is_refused(loaded, EINVAL, PMURAW_WHY_RANGE));
}
