// SPDX-License-Identifier: GPL-2.0-or-later
/* Discovery, counting, plain sampling and sequences. */
#include "guest/x86/driver.h"

/* One processor for each way in which the driver programs a counter. */
static const char *const kinds[] = { "nehalem",	  "skylake", "sapphirerapids",
				     "arrowlake", "zen2",    "zen4" };

static uint64_t counters(uint64_t general, uint64_t fixed)
{
	return general | fixed << 32;
}

TEST(x86_counters, each_processor_has_its_counters)
{
	static const struct {
		const char *model;
		uint64_t general, fixed;
		enum pmuraw_why pebs, ibs;
	} processors[] = {
		{ "nehalem", 0xf, 0x7, 0, PMURAW_WHY_NO_IBS },
		{ "sandybridge", 0xff, 0x7, 0, PMURAW_WHY_NO_IBS },
		{ "goldmont", 0xf, 0x7, 0, PMURAW_WHY_NO_IBS },
		{ "skylake", 0xff, 0x7, 0, PMURAW_WHY_NO_IBS },
		{ "icelake", 0xff, 0xf, 0, PMURAW_WHY_NO_IBS },
		{ "sapphirerapids", 0xff, 0xf, 0, PMURAW_WHY_NO_IBS },
		{ "alderlake", 0xff, 0xf, 0, PMURAW_WHY_NO_IBS },
		{ "alderlake atom=1", 0x3f, 0x7, 0, PMURAW_WHY_NO_IBS },
		{ "meteorlake", 0xff, 0xf, 0, PMURAW_WHY_NO_IBS },
		{ "meteorlake atom=1", 0xff, 0x7, 0, PMURAW_WHY_NO_IBS },
		{ "graniterapids", 0xff, 0xf, 0, PMURAW_WHY_NO_IBS },
		{ "arrowlake", 0x3ff, 0xf, PMURAW_WHY_PEBS_UNLOCKED, PMURAW_WHY_NO_IBS },
		{ "arrowlake atom=1", 0xff, 0x77, PMURAW_WHY_PEBS_UNLOCKED, PMURAW_WHY_NO_IBS },
		{ "pantherlake", 0x3ff, 0xf, PMURAW_WHY_PEBS_ARCHITECTURAL, PMURAW_WHY_NO_IBS },
		{ "zen2", 0x3f, 0, PMURAW_WHY_NO_PEBS, 0 },
		{ "zen3", 0x3f, 0, PMURAW_WHY_NO_PEBS, 0 },
		{ "zen4", 0x3f, 0, PMURAW_WHY_NO_PEBS, 0 },
		{ "genoa", 0x3f, 0, PMURAW_WHY_NO_PEBS, 0 },
		{ "zen5", 0x3f, 0, PMURAW_WHY_NO_PEBS, 0 },
	};

	for (size_t i = 0; i < LENGTH(processors); i++) {
		struct pmuraw_ioc_cpu cpu;

		load_model(processors[i].model);
		cpu = describe_cpu(0);
		assert_int_equal(cpu.mode, PMURAW_IOC_MODE_OWNER);
		assert_int_equal(cpu.usable, counters(processors[i].general, processors[i].fixed));
		assert_int_equal(cpu.counter_bits, 48);
		assert_int_equal(cpu.pebs_why, processors[i].pebs);
		assert_int_equal(cpu.ibs_op_why, processors[i].ibs);
		assert_int_equal(cpu.ibs_fetch_why, processors[i].ibs);
	}
}

static uint64_t count_spin(const struct plan *plan, unsigned int event, uint64_t rounds)
{
	struct run run = start_run(plan);
	uint64_t value;

	spin(rounds);
	stop_run(&run);
	value = count_of(&run, event).value;
	assert_int_equal(flags_of(&run, event), 0);
	end_run(&run);
	return value;
}

TEST(x86_counters, a_loop_counts_exactly_beside_a_busy_neighbour)
{
	for (size_t i = 0; i < LENGTH(kinds); i++) {
		const struct plan *plan = PLAN(.events = { COUNT(.config = INSTRUCTIONS),
							   ON_COUNTER(3, .config = INSTRUCTIONS) });
		pid_t neighbour;

		load_model(kinds[i]);
		neighbour = start_neighbour();
		count_spin(plan, 0, 1);
		for (unsigned int event = 0; event < 2; event++)
			assert_int_equal(count_spin(plan, event, 6 * MILLION) -
						 count_spin(plan, event, MILLION),
					 10 * MILLION);
		stop_child(neighbour);
		assert_left_as_found();
	}
}

TEST(x86_counters, a_preloaded_counter_wraps_and_interrupts_once)
{
	for (size_t i = 0; i < LENGTH(kinds); i++) {
		struct pmuraw_ioc_count count;
		struct run run;

		load_model(kinds[i]);
		run = start_run(
			PLAN(.events = { ON_COUNTER(1, .config = INSTRUCTIONS,
						    .preload = (UINT64_C(1) << 48) - MILLION) }));
		spin(MILLION);
		stop_run(&run);
		count = count_of(&run, 0);
		assert_int_equal(count.value / MILLION, 2);
		assert_int_equal(count.wraps, 1);
		assert_int_equal(count.interrupts, 1);
		end_run(&run);
	}
}

TEST(x86_counters, what_no_x86_counter_can_do_is_refused)
{
	load_model("skylake");
	assert_refused(PLAN(.events = { { .flags = PMURAW_CF_USER | PMURAW_CF_INDIRECT,
					  .config = INSTRUCTIONS } }),
		       EINVAL, PMURAW_WHY_FLAGS);
	assert_refused(PLAN(.events = { { .flags = PMURAW_CF_USER | PMURAW_CF_WIDE,
					  .config = INSTRUCTIONS } }),
		       EOPNOTSUPP, PMURAW_WHY_NO_CHAIN);
	assert_refused(
		PLAN(.events = { COUNT(.config = INSTRUCTIONS, .preload = UINT64_C(1) << 48) }),
		EINVAL, PMURAW_WHY_RANGE);
}

TEST(x86_counters, each_kind_of_access_can_be_traced)
{
	struct run run;

	load_model("skylake trace=1");
	shell(0, "dmesg -c");
	run = start_run(
		PLAN(.whole_cpus = true,
		     .events = { ON_COUNTER(1, .config = INSTRUCTIONS, .period = 100 * MILLION) }));
	end_run(&run);
	load_model("skylake");
	shell(0, "dmesg | grep -q 'cpu0: read MSR 0x187$'");
	shell(0, "dmesg | grep -q 'cpu0: write MSR 0x187 0x5100c0$'");
	shell(0, "dmesg | grep -q 'cpu0: write LVTPC 0x400$'");
}

TEST(x86_counters, events_move_aside_for_one_with_fewer_choices)
{
	struct run run;

	load_model("skylake");
	run = start_run(
		PLAN(.events = { COUNT(.config = 0xc4, .allowed = 0x3),
				 COUNT(.config = 0xc4, .allowed = 0x6),
				 COUNT(.config = 0xc4, .allowed = 0x1), COUNT(.config = 0x300) }));
	assert_int_equal(count_of(&run, 0).index, 1);
	assert_int_equal(count_of(&run, 1).index, 2);
	assert_int_equal(count_of(&run, 2).index, 0);
	assert_int_equal(count_of(&run, 3).index, PMURAW_X86_FIXED(2));
	assert_int_equal(describe_cpu(0).held, 0x7 | FIXED_BIT(2));

	assert_refused(PLAN(.events = { COUNT(.config = 0x300) }), EBUSY, PMURAW_WHY_NO_COUNTER);
	assert_refused(PLAN(.events = { COUNT(.config = 0x400) }), EINVAL,
		       PMURAW_WHY_WRONG_COUNTER);
	assert_refused(PLAN(.events = { COUNT(.config = 1 << 22) }), EINVAL, PMURAW_WHY_EVENT_BITS);
	end_run(&run);
}

TEST(x86_counters, amd_merges_two_counters_for_a_large_increment)
{
	struct run run;

	load_model("zen2");
	run = start_run(PLAN(.whole_cpus = true, .events = { ON_COUNTER(1, .config = INSTRUCTIONS),
							     COUNT(.config = 0xff03) }));
	assert_int_equal(count_of(&run, 1).index, 2);
	assert_int_equal(describe_cpu(0).held, 0xe);
	assert_int_equal(peek(0xc0010206), 0xf004000ff);
	end_run(&run);
	assert_left_as_found();
}

TEST(x86_counters, an_extra_register_serves_one_value_at_a_time)
{
	struct run run;

	load_model("skylake");
	run = start_run(
		PLAN(.whole_cpus = true,
		     .events = { COUNT(.config = 0x1b7, .extra_reg = 0x1a6, .config1 = 0x10001) }));
	assert_int_equal(peek(0x1a6), 0x10001);
	assert_refused(
		PLAN(.events = { COUNT(.config = 0x1b7, .extra_reg = 0x1a6, .config1 = 0x10002) }),
		EBUSY, PMURAW_WHY_EXTRA_BUSY);
	assert_refused(PLAN(.events = { COUNT(.config = 0x1bb, .extra_reg = 0x1a7,
					      .config1 = UINT64_MAX) }),
		       EINVAL, PMURAW_WHY_EXTRA_REGISTER);
	assert_refused(
		PLAN(.events = { COUNT(.config = 0x1b7, .extra_reg = 0x600, .config1 = 4096) }),
		EINVAL, PMURAW_WHY_EXTRA_REGISTER);
	end_run(&run);
	assert_int_equal(peek(0x1a6), 0);
}

TEST(x86_counters, every_period_gives_one_sample)
{
	for (size_t i = 0; i < LENGTH(kinds); i++) {
		const struct pmuraw_ring_sample *sample;
		unsigned int in_loop = 0;
		struct run run;

		load_model(kinds[i]);
		run = start_run(PLAN(.events = { { .flags = PMURAW_CF_USER | PMURAW_CF_USER_CHAIN,
						   .config = INSTRUCTIONS,
						   .period = 100003 } }));
		spin(5025000);
		stop_run(&run);
		while ((sample = next_record(&run, PMURAW_RING_SAMPLE)))
			in_loop += is_in_spin(sample->pc) && sample->period == 100003 &&
				   sample->nr_user;
		assert_int_equal(in_loop, 100);
		assert_int_equal(flags_of(&run, 0), 0);
		end_run(&run);
		assert_left_as_found();
	}
}

TEST(x86_counters, chains_reach_from_the_kernel_into_user_space)
{
	const struct pmuraw_ring_sample *sample;
	unsigned int samples = 0, whole = 0;
	struct run run;

	load_model("skylake");
	run = start_run(PLAN(.events = { { .flags = PMURAW_CF_KERNEL | PMURAW_CF_KERNEL_CHAIN |
						    PMURAW_CF_USER_CHAIN,
					   .config = INSTRUCTIONS,
					   .period = 200003 } }));
	for (int i = 0; i < 3000; i++)
		assert_int_equal(access("/bin/sh", F_OK), 0);
	stop_run(&run);
	while ((sample = next_record(&run, PMURAW_RING_SAMPLE))) {
		samples++;
		whole += sample->nr_kernel > 2 && sample->nr_user;
	}
	assert_true(samples >= 10 && whole > samples / 2);
	end_run(&run);
}

/* NMIs then land inside the driver too, and some arrive after their counter has stopped. */
TEST(x86_flood, a_flood_in_the_kernel_is_throttled_and_every_nmi_is_claimed)
{
	static const char *const models[] = { "skylake", "zen2 nmi_delay=20000",
					      "zen4 nmi_delay=20000" };

	for (size_t i = 0; i < LENGTH(models); i++) {
		struct run run;

		load_model(models[i]);
		run = start_run(PLAN(.events = { { .flags = PMURAW_CF_USER | PMURAW_CF_KERNEL |
							    PMURAW_CF_KERNEL_CHAIN,
						   .config = INSTRUCTIONS,
						   .period = 101 } }));
		for (int round = 0; round < 100; round++) {
			count_of(&run, 0);
			usleep(1000);
		}
		stop_run(&run);
		assert_int_equal(flags_of(&run, 0), PMURAW_ST_THROTTLED);
		end_run(&run);
		assert_left_as_found();
	}
}

TEST(x86_counters, a_sequence_counts_and_leaves_a_session_running)
{
	struct pmuraw_ioc_op ops[] = {
		WRITE_OP(0x4c1, 0),	      WRITE_OP(0x186, 0x4200c0),
		WRITE_OP(0x38f, 1),	      { .code = PMURAW_IOC_OP_LOOP, .value = MILLION },
		WRITE_OP(0x38f, 0),	      READ_OP(0xc1),
		READ_OP(PMURAW_X86_RDPMC(0)), READ_OP(PMURAW_X86_CPUID(1, 0, 0)),
	};
	struct run run;

	load_model("skylake");
	run = start_run(PLAN(.events = { ON_COUNTER(0, .config = INSTRUCTIONS) }));
	spin(MILLION);
	assert_int_equal(run_sequence(ops, LENGTH(ops)), PMURAW_WHY_NONE);
	spin(2 * MILLION);
	assert_int_equal(count_of(&run, 0).value / MILLION, 6);
	assert_int_equal(flags_of(&run, 0), 0);
	end_run(&run);

	assert_int_equal(ops[5].value / MILLION, 2);
	assert_int_equal(ops[6].value, ops[5].value);
	assert_int_equal((uint32_t)ops[7].value, 0x506e3);
	assert_left_as_found();
}

TEST(x86_counters, no_sequence_can_aim_the_hardware_at_memory)
{
	load_model("sapphirerapids");
	assert_int_equal(RUN_OPS(READ_OP(0x600), READ_OP(0x3f1)), PMURAW_WHY_NONE);
	assert_int_equal(RUN_OPS(WRITE_OP(0x600, 4096)), PMURAW_WHY_WRITE_MASK);
	assert_int_equal(RUN_OPS(WRITE_OP(0x3f1, 1)), PMURAW_WHY_WRITE_MASK);
	assert_int_equal(RUN_OPS(WRITE_OP(0x1a0, 0)), PMURAW_WHY_WRITE_MASK);
	assert_int_equal(RUN_OPS(WRITE_OP(0x186, UINT64_C(1) << 63)), PMURAW_WHY_WRITE_MASK);
	assert_int_equal(RUN_OPS(READ_OP(0x390)), PMURAW_WHY_NOT_READABLE);
	assert_int_equal(RUN_OPS(READ_OP(0xc0000082)), PMURAW_WHY_NO_REGISTER);
	assert_int_equal(RUN_OPS(WRITE_OP(0x199, 0)), PMURAW_WHY_NO_REGISTER);

	load_model("zen4");
	assert_int_equal(RUN_OPS(READ_OP(0xc0011033)), PMURAW_WHY_NONE);
	assert_int_equal(RUN_OPS(WRITE_OP(0xc0011033, 1 << 17)), PMURAW_WHY_WRITE_MASK);
	assert_int_equal(RUN_OPS(READ_OP(0x38f)), PMURAW_WHY_NO_REGISTER);
}
