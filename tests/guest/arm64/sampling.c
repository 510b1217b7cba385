// SPDX-License-Identifier: GPL-2.0-or-later
/* Sampling, when the PMU's interrupt is faulty, missing or traced. */
#include "guest/common/sampling.h"

/* On the model, with edge-interrupt.dtso. A line that never falls gives no second edge. */
TEST(sample_edge, an_overflow_during_the_handler_does_not_end_the_interrupts)
{
	struct counting counting;

	reload_module("racing_overflow=1");
	assert_contains(shell(0, "grep pmuraw /proc/interrupts"), "Edge");
	counting = start_counting("r0", on_cpus("0"));
	assert_400_samples(THIS_THREAD);
	assert_int_equal(total(&counting, 0)->interrupts, 1);
	end_counting(&counting);
}

/* Firmware names the wrong interrupt. */
TEST(sample_no_interrupt, overflows_without_an_interrupt_are_marked)
{
	struct sampler_run run;

	start_sampling(&run, "cycles:u", THIS_THREAD, SAMPLING(.period = PERIOD));
	spin(30 * MILLION);
	finish_sampling(&run);
	assert_int_equal(run.first->taken, 0);
	assert_true(run.first->state & PMURAW_NO_INTERRUPT);
	end_sampling(&run);
}

TEST(parameters, sampling_needs_an_interrupt)
{
	struct sampler_run run;

	reload_module("units=cycles");
	assert_int_equal(try_sampling(&run, "cycles", THIS_THREAD, SAMPLING(0)), -EOPNOTSUPP);
	assert_contains(pmuraw_error(), "irq=");
	end_sampling(&run);
	reload_module("");
}

/* Tracing takes the interrupt through other code, which logs each access. */
TEST(parameters, no_sample_is_lost_while_accesses_are_traced)
{
	struct sampler_run run;

	reload_module("trace=1");
	start_sampling(&run, "cycles:u", on_cpus("0"), SAMPLING(.period = 2 * MILLION));
	spin(10 * MILLION);
	finish_sampling(&run);
	assert_int_equal(run.in_spin, 10);
	end_sampling(&run);
	assert_contains(shell(0, "dmesg | grep -m1 'write PMCCNTR_EL0 0xffffffffffe'"), "cpu0");
	reload_module("");
}
