// SPDX-License-Identifier: GPL-2.0-or-later
/* On the models: another driver writes a register that a session depends on. */
#include <inttypes.h>

#include "guest/arm64/spe.h"
#include "guest/common/sampling.h"

#define PMINTENSET PMURAW_ARM64_REG(3, 0, 9, 14, 1)
#define PMINTENCLR PMURAW_ARM64_REG(3, 0, 9, 14, 2)
#define PMOVSSET PMURAW_ARM64_REG(3, 3, 9, 14, 3)
#define PMOVSCLR PMURAW_ARM64_REG(3, 3, 9, 12, 3)
#define PMEVCNTR(n) (PMURAW_ARM64_REG(3, 3, 14, 8, 0) + (n))
#define PMBLIMITR PMURAW_ARM64_REG(3, 0, 9, 10, 0)
#define PMBPTR PMURAW_ARM64_REG(3, 0, 9, 10, 1)

/* An enabled buffer that ends somewhere else than the module's. */
#define ANOTHERS_LIMIT 0x10001
#define INTERVAL 4096
/* More instructions than two of the module's polling intervals hold. */
#define TWO_POLLS (22 * MILLION)

static void poke(uint32_t reg, uint64_t value)
{
	char text[64];

	snprintf(text, sizeof(text), "%x:%" PRIx64, reg, value);
	set_model("poke", text);
}

/* Perf keeps the register below zero. The new value alone would pass for 8 million events. */
TEST(model_shared, a_count_that_is_overwritten_is_a_disturbance)
{
	struct counting counting = start_counting("instructions:u", on_cpus("0"));

	assert_int_equal(total(&counting, 0)->state, PMURAW_SIMULATED);
	poke(PMEVCNTR(total(&counting, 0)->counter), 8 * MILLION);
	assert_int_equal(total(&counting, 0)->state, PMURAW_SIMULATED | PMURAW_DISTURBED);
	end_counting(&counting);
}

/* The Pixel 4's kernel does this after a spurious interrupt. */
TEST(model_shared, sampling_resumes_after_its_interrupt_is_masked)
{
	struct sampler_run run;

	hold_perfs_max_rate();
	start_sampling(&run, "cycles:u", on_cpus("0"), SAMPLING(.period = MILLION));
	poke(PMINTENCLR, UINT32_MAX);
	spin(50 * MILLION);
	finish_sampling(&run);
	assert_int_equal(run.first->state, PMURAW_SIMULATED | PMURAW_GAP);
	assert_in_range(run.in_spin, 80, 99);
	end_sampling(&run);
}

TEST(model_owner, anothers_overflow_stays_pending_and_spoils_no_count)
{
	struct counting counting;

	reload_module("");
	counting = start_counting("cpu/event=8,preload=0xffff0000/u", on_cpus("0"));
	poke(PMINTENSET, 1 << 5);
	poke(PMOVSSET, 1 << 5);
	assert_exact(&counting, 0);
	assert_int_equal(total(&counting, 0)->wraps, 1);
	assert_contains(shell(0, "dmesg"), "fires without an overflow; it is now masked");
	shell(0, "pmuraw regs 'expect PMOVSSET & 0x20 == 0x20'");
	poke(PMINTENCLR, 1 << 5);
	poke(PMOVSCLR, 1 << 5);
	end_counting(&counting);
}

static unsigned int state_after_poking(uint32_t reg, uint64_t value)
{
	struct profile profile = start_profile("arm_spe//u", on_cpus("0"), EVERY(INTERVAL));
	unsigned int state;

	poke(reg, value);
	spe_loop(TWO_POLLS);
	state = stop_profile(&profile);
	assert_int_equal(samples_at(&profile, STEPS), 0);
	end_profile(&profile);
	return state;
}

TEST(spe, a_write_pointer_outside_the_buffer_ends_sampling)
{
	load_spe("");
	assert_int_equal(state_after_poking(PMBPTR, 0x8000), PMURAW_GAP | PMURAW_FAULT);
}

TEST(spe, a_buffer_that_another_has_enabled_is_left_to_it)
{
	struct profile profile;

	load_spe("");
	assert_int_equal(state_after_poking(PMBLIMITR, ANOTHERS_LIMIT),
			 PMURAW_GAP | PMURAW_FAULT | PMURAW_DISTURBED);
	assert_int_equal(try_profile(&profile, "arm_spe//u", on_cpus("0"), EVERY(INTERVAL)),
			 -EBUSY);
	end_profile(&profile);

	poke(PMBLIMITR, 0);
	profile = start_profile("arm_spe//u", on_cpus("0"), EVERY(INTERVAL));
	assert_int_equal(stop_profile(&profile), 0);
	end_profile(&profile);
}
