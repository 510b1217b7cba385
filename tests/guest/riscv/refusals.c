// SPDX-License-Identifier: GPL-2.0-or-later
/* What RISC-V's driver refuses, and the reason that it gives. */
#include "guest/common/abi.h"
#include "uapi/pmuraw-riscv.h"

#define COUNTER(...) ((struct pmuraw_ioc_counter){ __VA_ARGS__ })
#define ALL_MODES (PMURAW_CF_USER | PMURAW_CF_KERNEL | PMURAW_CF_HYP)
#define INSTRUCTIONS_ON(counter)                                               \
	COUNTER(.flags = PMURAW_CF_USER | PMURAW_CF_INDEX, .index = (counter), \
		.config = PMURAW_RISCV_INSTRUCTIONS)

TEST(riscv, an_event_of_a_platform_that_has_none_is_refused)
{
	assert_true(counter_is_refused(COUNTER(.flags = ALL_MODES,
					       .config = PMURAW_RISCV_PLATFORM_EVENT | 1),
				       EOPNOTSUPP, PMURAW_WHY_UNMAPPED_EVENT));
}

TEST(riscv, a_sequence_cannot_name_a_register_of_no_known_kind)
{
	assert_true(SEQUENCE_REFUSED(0, ENODEV, NO_REGISTER, READ(0x7fff0000)));
}

TEST(riscv_shared, only_an_owner_chooses_the_counter)
{
	assert_true(counter_is_refused(INSTRUCTIONS_ON(5), EOPNOTSUPP, PMURAW_WHY_NEEDS_OWNER));
}

TEST(riscv_owner, cycle_cannot_count_instructions)
{
	assert_true(counter_is_refused(INSTRUCTIONS_ON(PMURAW_RISCV_CYCLE), EINVAL,
				       PMURAW_WHY_WRONG_COUNTER));
}

TEST(riscv_owner, a_firmware_counter_is_read_by_system_call)
{
	struct counting counting = start_counting("FW_ILLEGAL_INSN", WITH_FLAGS(PMURAW_DIRECT));
	struct pmuraw_reader reader;

	assert_ok(pmuraw_reader_init(&reader, counting.session, 0));
	assert_false(pmuraw_reader_is_direct(&reader));
	end_counting(&counting);
}

TEST(riscv, counters_that_units_leaves_out_are_refused)
{
	static const char *const cases[][2] = {
		{ "units=cycles,instructions", "stat --backend raw -e dTLB-load-misses true" },
		{ "units=cycles,instructions", "regs sbi_call=0" },
		{ "units=cycles,free-running", "stat --backend raw -e instructions true" },
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		reload_module_adding(cases[i][0]);
		assert_contains(shell(3, "pmuraw %s 2>&1", cases[i][1]), "units=");
	}
	reload_module_adding("");
}
