// SPDX-License-Identifier: GPL-2.0-or-later
/* PEBS and IBS, from the ioctl to the ring. */
#include <time.h>

#include "guest/x86/driver.h"

#define PERIOD 100000
/* Forty periods and a half. */
#define ROUNDS 2025000
#define SAMPLES 40
#define RETIRED 0x1c0

static uint64_t raw_time(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return (uint64_t)now.tv_sec * 1000 * MILLION + (uint64_t)now.tv_nsec;
}

TEST(x86_precise, each_pebs_format_reaches_the_ring_whole)
{
	static const struct {
		const char *model;
		uint32_t groups, format, bytes;
		uint64_t config;
	} cases[] = {
		{ "nehalem capabilities=0", 0, 0, 144, INSTRUCTIONS },
		{ "sandybridge", 0, 1, 176, INSTRUCTIONS },
		{ "broadwell", 0, 2, 192, INSTRUCTIONS },
		{ "skylake", PMURAW_CF_PEBS_MEMORY, 3, 200, INSTRUCTIONS },
		{ "skylake pti=1", PMURAW_CF_PEBS_MEMORY, 3, 200, INSTRUCTIONS },
		{ "icelake", 0, 4, 32, INSTRUCTIONS },
		{ "sapphirerapids", PMURAW_CF_PEBS_MEMORY | PMURAW_CF_PEBS_GPRS, 4, 208, 0x100 },
		{ "meteorlake", PMURAW_CF_PEBS_XMM, 5, 288, 0x100 },
		{ "graniterapids capabilities=0x276c5", PMURAW_CF_PEBS_MEMORY, 6, 64,
		  INSTRUCTIONS },
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		const struct pmuraw_ring_precise *record;
		unsigned int samples = 0;
		struct run run;

		load_model(cases[i].model);
		run = start_run(PLAN(.events = { PRECISE(cases[i].groups, .config = cases[i].config,
							 .period = PERIOD) }));
		spin(ROUNDS);
		stop_run(&run);
		while ((record = next_record(&run, PMURAW_RING_PEBS))) {
			assert_int_equal(record->capabilities >> 8 & 0xf, cases[i].format);
			assert_int_equal(record->bytes, cases[i].bytes);
			assert_int_equal(record->sample.period, PERIOD);
			samples += is_in_spin(words_of(record)[1]);
		}
		assert_int_equal(samples, SAMPLES);
		/* Each reload overwrites what the counter had counted since its overflow. */
		assert_in_range(count_of(&run, 0).value, SAMPLES * PERIOD + 1, 2 * ROUNDS + 1000);
		assert_int_equal(flags_of(&run, 0), 0);
		end_run(&run);
		assert_left_as_found();
	}
}

TEST(x86_precise, sandy_bridges_stores_get_their_own_enable_bit)
{
	struct run run;

	load_model("sandybridge");
	run = start_run(
		PLAN(.events = { PRECISE(0, .config = 0x2cd, .period = 1000, .allowed = 0x8) }));
	for (int i = 0; i < 5000; i++)
		table[0] = 0;
	stop_run(&run);
	assert_int_equal(count_of(&run, 0).taken, 5);
	end_run(&run);
	assert_left_as_found();
}

TEST(x86_precise, two_precise_events_and_a_plain_one_keep_their_own_samples)
{
	static const char *const models[] = { "sandybridge", "skylake", "sapphirerapids" };

	for (size_t i = 0; i < LENGTH(models); i++) {
		struct run run;

		load_model(models[i]);
		run = start_run(
			PLAN(.events = { PRECISE(0, .config = INSTRUCTIONS, .period = PERIOD),
					 PRECISE(0, .config = INSTRUCTIONS, .period = 310007,
						 .allowed = 0xe),
					 COUNT(.config = INSTRUCTIONS, .period = 430003) }));
		spin(ROUNDS);
		stop_run(&run);
		assert_int_equal(count_of(&run, 0).taken, SAMPLES);
		assert_int_equal(count_of(&run, 1).taken, 13);
		assert_int_equal(count_of(&run, 2).taken, 9);
		end_run(&run);
	}
}

TEST(x86_precise, records_wait_for_the_threshold_and_keep_their_times)
{
	static const char *const models[] = { "skylake", "sapphirerapids" };

	for (size_t i = 0; i < LENGTH(models); i++) {
		const struct pmuraw_ring_precise *record;
		uint64_t previous;
		struct run run;

		load_model(models[i]);
		previous = raw_time();
		run = start_run(PLAN(.events = { PRECISE(0, .config = INSTRUCTIONS,
							 .period = PERIOD, .pebs_records = 8) }));
		spin(ROUNDS);
		stop_run(&run);
		assert_int_equal(count_of(&run, 0).taken, SAMPLES);
		assert_in_range(count_of(&run, 0).interrupts, 1, SAMPLES / 8);
		/* An instruction takes a nanosecond or more. */
		while ((record = next_record(&run, PMURAW_RING_PEBS))) {
			assert_in_range(record->sample.common.time, previous + PERIOD, raw_time());
			previous = record->sample.common.time;
		}
		end_run(&run);
	}
}

static __attribute__((noinline)) void spin_elsewhere(uint64_t rounds)
{
	__asm__ __volatile__("1: nop\n\tdec %0\n\tjnz 1b" : "+r"(rounds) : : "cc");
}

TEST(x86_precise, buffered_records_are_drained_at_a_task_switch)
{
	const struct pmuraw_ring_precise *record;
	unsigned int ours = 0, theirs = 0;
	struct run run;
	pid_t neighbour;

	load_model("sapphirerapids");
	run = start_run(PLAN(.whole_cpus = true,
			     .events = { PRECISE(0, .config = INSTRUCTIONS, .period = PERIOD,
						 .pebs_records = 64) }));
	neighbour = start_neighbour();
	for (int round = 0; round < 10; round++) {
		spin_elsewhere(PERIOD);
		usleep(500);
	}
	stop_run(&run);
	stop_child(neighbour);

	while ((record = next_record(&run, PMURAW_RING_PEBS))) {
		uint64_t address = words_of(record)[1];

		if (is_in_spin(address)) {
			assert_int_equal(record->sample.common.pid, neighbour);
			theirs++;
		} else if (address - (uintptr_t)spin_elsewhere < 16) {
			assert_int_equal(record->sample.common.pid, getpid());
			ours++;
		}
	}
	assert_true(ours >= 20 && theirs >= 20);
	end_run(&run);
}

TEST(x86_precise, a_full_ring_loses_a_known_number)
{
	uint64_t kept = 0;
	struct run run;

	load_model("skylake");
	run = start_run(PLAN(.ring_bytes = 4096,
			     .events = { PRECISE(0, .config = INSTRUCTIONS, .period = PERIOD) }));
	spin(ROUNDS);
	stop_run(&run);
	while (next_record(&run, PMURAW_RING_PEBS))
		kept++;
	assert_int_equal(kept, 4096 / (sizeof(struct pmuraw_ring_precise) + 200));
	assert_int_equal(count_of(&run, 0).lost, SAMPLES - kept);
	end_run(&run);
}

TEST(x86_flood, the_period_adapts_to_a_frequency_and_a_flood_is_throttled)
{
	static const struct {
		const char *model;
		enum pmuraw_ioc_unit unit;
		uint32_t flags;
		uint64_t config;
	} cases[] = { { "sapphirerapids", PMURAW_IOC_UNIT_PMU, PMURAW_CF_USER | PMURAW_CF_PEBS,
			INSTRUCTIONS },
		      { "zen4", PMURAW_IOC_UNIT_IBS_OP, PMURAW_CF_USER, 0 } };

	for (size_t i = 0; i < LENGTH(cases); i++) {
		struct plan plan = { .unit = cases[i].unit,
				     .events = { { .flags = cases[i].flags | PMURAW_CF_FREQUENCY,
						   .config = cases[i].config,
						   .period = 1000 } } };
		struct pmuraw_ioc_count before, after;
		uint64_t interrupts;
		struct run run;

		load_model(cases[i].model);
		run = start_run(&plan);
		spin(10 * MILLION);
		before = count_of(&run, 0);
		spin(25 * MILLION);
		after = count_of(&run, 0);
		/* IBS fires in the kernel too, and can fall in step with the tick there. */
		interrupts = after.interrupts - before.interrupts;
		assert_in_range((after.running_ns - before.running_ns) / interrupts, 900000,
				1100000);
		assert_in_range(after.taken - before.taken,
				cases[i].unit == PMURAW_IOC_UNIT_PMU ? interrupts : interrupts / 2,
				interrupts);
		end_run(&run);

		plan.events->flags = cases[i].flags;
		plan.events->period = 160;
		run = start_run(&plan);
		spin(20 * MILLION);
		stop_run(&run);
		assert_int_equal(flags_of(&run, 0), PMURAW_ST_THROTTLED);
		assert_non_null(next_record(&run, PMURAW_RING_UNTHROTTLE));
		end_run(&run);
		assert_left_as_found();
	}
}

TEST(x86_precise, ibs_delivers_its_registers_for_the_chosen_level)
{
	static const struct {
		const char *model;
		enum pmuraw_ioc_unit unit;
		enum pmuraw_ring_type type;
		uint64_t config, valid;
		uint32_t words;
	} cases[] = {
		{ "zen2", PMURAW_IOC_UNIT_IBS_OP, PMURAW_RING_IBS_OP, 0, 1 << 18, 8 },
		{ "zen2 signature=0x100f42", PMURAW_IOC_UNIT_IBS_OP, PMURAW_RING_IBS_OP, 0, 1 << 18,
		  8 },
		{ "zen4", PMURAW_IOC_UNIT_IBS_OP, PMURAW_RING_IBS_OP, 1 << 19, 1 << 18, 8 },
		{ "zen2", PMURAW_IOC_UNIT_IBS_FETCH, PMURAW_RING_IBS_FETCH, 0, UINT64_C(1) << 49,
		  4 },
		{ "zen6", PMURAW_IOC_UNIT_IBS_OP, PMURAW_RING_IBS_OP, 0, 1 << 18, 8 },
		{ "zen5 nmi_delay=20000", PMURAW_IOC_UNIT_IBS_FETCH, PMURAW_RING_IBS_FETCH,
		  UINT64_C(1) << 57, UINT64_C(1) << 49, 4 },
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		const struct pmuraw_ring_precise *record;
		unsigned int in_loop = 0;
		struct run run;

		load_model(cases[i].model);
		run = start_run(
			PLAN(.unit = cases[i].unit,
			     .events = { COUNT(.config = cases[i].config, .period = PERIOD + 7) }));
		for (int round = 0; round < 20; round++) {
			spin(ROUNDS / 10);
			usleep(100);
		}
		stop_run(&run);
		while ((record = next_record(&run, cases[i].type))) {
			assert_int_equal(record->bytes, cases[i].words * 8);
			assert_int_equal(record->sample.period, PERIOD);
			assert_true(words_of(record)[0] & cases[i].valid);
			assert_true((int64_t)words_of(record)[1] > 0);
			in_loop += is_in_spin(words_of(record)[1]);
		}
		assert_true(in_loop > SAMPLES / 4);
		/* A period ends with an interrupt, or else at one of the switches. */
		assert_in_range(count_of(&run, 0).value / PERIOD + 1 - count_of(&run, 0).interrupts,
				0, 21);
		assert_int_equal(flags_of(&run, 0), 0);
		end_run(&run);
		assert_left_as_found();
	}
}

/* Each burst is shorter than the period, so a count that began anew would never end. */
static void assert_filters_at_whole_periods(enum pmuraw_ioc_unit unit, enum pmuraw_ring_type type,
					    uint64_t filter)
{
	const struct pmuraw_ring_precise *record;
	unsigned int samples = 0;
	struct run run = start_run(
		PLAN(.unit = unit, .events = { { .flags = PMURAW_CF_USER | PMURAW_CF_KERNEL,
						 .config = filter,
						 .period = PERIOD } }));

	for (int round = 0; round < 1000; round++) {
		for (volatile int loads = 0; loads < PERIOD / 20; loads++)
			;
		usleep(100);
	}
	stop_run(&run);
	for (; (record = next_record(&run, type)); samples++)
		assert_int_equal((uint16_t)words_of(record)[0], PERIOD / 16);
	assert_true(samples > 0);
	assert_int_equal(flags_of(&run, 0), 0);
	end_run(&run);
}

TEST(x86_precise, a_task_switch_never_shortens_the_period_of_filtered_ibs)
{
	const uint64_t fetch_random = UINT64_C(1) << 57, fetch_misses = UINT64_C(1) << 59;

	load_model("zen4");
	assert_filters_at_whole_periods(PMURAW_IOC_UNIT_IBS_OP, PMURAW_RING_IBS_OP, 1 << 16);
	assert_filters_at_whole_periods(PMURAW_IOC_UNIT_IBS_FETCH, PMURAW_RING_IBS_FETCH,
					fetch_misses);
	assert_refused(
		PLAN(.unit = PMURAW_IOC_UNIT_IBS_FETCH,
		     .events = { COUNT(.config = fetch_random | fetch_misses, .period = 128) }),
		EINVAL, PMURAW_WHY_SHORT_PERIOD);
}

static uint64_t control_for_slow_loads(const char *model)
{
	uint64_t control;
	struct run run;

	load_model(model);
	run = start_run(PLAN(.unit = PMURAW_IOC_UNIT_IBS_OP, .whole_cpus = true,
			     .events = { COUNT(.config1 = 256, .period = 100 * MILLION) }));
	control = peek(0xc0011033);
	end_run(&run);
	assert_int_equal(control >> 59, 0x11);
	return control;
}

TEST(x86_precise, only_zen_5_narrows_slow_loads_to_misses_of_the_l3)
{
	assert_true(control_for_slow_loads("zen5") & 1 << 16);
	assert_false(control_for_slow_loads("zen5 signature=0xb50f00") & 1 << 16);
}

/*
 * The hardware's threshold is a multiple of 128, so the driver applies the rest. The model's loads
 * from memory take from 217 to 232 cycles.
 */
TEST(x86_precise, ibs_keeps_only_loads_that_are_slower_than_asked)
{
	const struct pmuraw_ring_precise *record;
	unsigned int kept = 0;
	struct run run;

	load_model("zen5");
	run = start_run(PLAN(.unit = PMURAW_IOC_UNIT_IBS_OP,
			     .events = { COUNT(.config1 = 224, .period = 10007) }));
	run_workload("load", (char *[]){ "20000000" });
	stop_run(&run);
	for (; (record = next_record(&run, PMURAW_RING_IBS_OP)); kept++)
		assert_true((words_of(record)[4] >> 32 & 0xffff) > 224);
	assert_in_range(kept, 1, count_of(&run, 0).interrupts - 1);
	end_run(&run);
}

TEST(x86_precise, what_a_unit_lacks_is_refused)
{
	load_model("skylake");
	assert_int_equal(
		assert_refused(PLAN(.events = { PRECISE(PMURAW_CF_PEBS_XMM, .config = RETIRED,
							.period = PERIOD) }),
			       EOPNOTSUPP, PMURAW_WHY_PEBS_FEATURE),
		PMURAW_CF_PEBS_XMM);
	assert_refused(PLAN(.events = { PRECISE(PMURAW_CF_FREQUENCY, .config = RETIRED,
						.period = 99, .pebs_records = 2) }),
		       EOPNOTSUPP, PMURAW_WHY_PEBS_FEATURE);
	assert_refused(PLAN(.events = { PRECISE(0, .config = RETIRED, .period = PERIOD,
						.allowed = 0xf0) }),
		       EINVAL, PMURAW_WHY_WRONG_COUNTER);
	assert_refused(PLAN(.unit = PMURAW_IOC_UNIT_IBS_OP, .events = { COUNT(.period = PERIOD) }),
		       ENODEV, PMURAW_WHY_NO_IBS);

	load_model("zen2");
	assert_refused(PLAN(.events = { PRECISE(0, .config = INSTRUCTIONS, .period = PERIOD) }),
		       ENODEV, PMURAW_WHY_NO_PEBS);
	assert_refused(PLAN(.unit = PMURAW_IOC_UNIT_IBS_OP,
			    .events = { { .flags = PMURAW_CF_HYP, .period = PERIOD } }),
		       EINVAL, PMURAW_WHY_LEVELS);
	assert_refused(PLAN(.unit = PMURAW_IOC_UNIT_IBS_OP,
			    .events = { COUNT(.period = PERIOD), COUNT(.period = PERIOD) }),
		       EINVAL, PMURAW_WHY_RANGE);
	assert_refused(PLAN(.unit = PMURAW_IOC_UNIT_IBS_OP, .events = { COUNT() }), EINVAL,
		       PMURAW_WHY_BUFFER_SIZE);
	assert_refused(PLAN(.unit = PMURAW_IOC_UNIT_IBS_OP, .events = { COUNT(.period = 16) }),
		       EINVAL, PMURAW_WHY_SHORT_PERIOD);
	assert_refused(PLAN(.unit = PMURAW_IOC_UNIT_IBS_FETCH,
			    .events = { COUNT(.period = 1 << 20) }),
		       EINVAL, PMURAW_WHY_RANGE);
	assert_refused(PLAN(.unit = PMURAW_IOC_UNIT_IBS_OP,
			    .events = { COUNT(.config = 1 << 16, .period = PERIOD) }),
		       EINVAL, PMURAW_WHY_EVENT_BITS);
	assert_refused(PLAN(.unit = PMURAW_IOC_UNIT_IBS_OP,
			    .events = { COUNT(.config1 = 128, .period = PERIOD) }),
		       EOPNOTSUPP, PMURAW_WHY_EVENT_BITS);
}

TEST(x86_precise, what_is_out_of_range_is_refused_with_the_limit)
{
	const struct {
		const char *model;
		const struct plan *plan;
		uint64_t limit;
	} cases[] = {
		{ "skylake",
		  PLAN(.events = { PRECISE(0, .config = RETIRED, .period = UINT64_C(1) << 31) }),
		  INT32_MAX },
		{ NULL,
		  PLAN(.events = { PRECISE(0, .config = RETIRED, .period = PERIOD,
					   .pebs_records = 65) }),
		  64 },
		{ "zen5",
		  PLAN(.unit = PMURAW_IOC_UNIT_IBS_OP,
		       .events = { COUNT(.config1 = 2049, .period = PERIOD) }),
		  2048 },
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		if (cases[i].model)
			load_model(cases[i].model);
		assert_int_equal(assert_refused(cases[i].plan, EINVAL, PMURAW_WHY_RANGE),
				 cases[i].limit);
	}
}

static unsigned long redundant_records(uint32_t flags, uint64_t period)
{
	struct run run = start_run(PLAN(.events = { PRECISE(flags, .config = RETIRED,
							    .period = period, .allowed = 0x2) }));

	spin(MILLION);
	assert_true(count_of(&run, 0).taken > 10);
	end_run(&run);
	return strtoul(shell(0, "cat /sys/module/pmuraw_model/parameters/redundant_records"), NULL,
		       10);
}

TEST(x86_precise, broadwells_errata_strike_only_an_explicit_unaligned_period)
{
	load_model("broadwell");
	assert_int_equal(redundant_records(0, 64064), 0);
	assert_int_equal(redundant_records(PMURAW_CF_FREQUENCY, 7001), 0);
	assert_int_not_equal(redundant_records(0, 64065), 0);
}

TEST(x86_flood, both_units_of_ibs_work_at_once)
{
	load_model("zen4");
	for (int round = 0; round < 4; round++)
		assert_contains(shell(0, "pmuraw record -e ibs_fetch//,ibs_op// true 2>&1"),
				"ibs_op//: ");
	assert_left_as_found();
}
