// SPDX-License-Identifier: GPL-2.0-or-later
/* What needs the model of PMUv3: power loss in idle, chaining, and seeded faults. */
#include "guest/guest.h"

#define CHAINED "cpu/event=8,long,preload=0x7ffff0000/u"

static void spin_and_sleep(uint64_t rounds)
{
	for (int i = 0; i < 5; i++) {
		spin(rounds);
		usleep(20000);
	}
}

TEST(model, counts_survive_power_loss_in_idle)
{
	struct counting cpu = start_counting("instructions:u,cycles:u", on_cpus("0"));
	struct counting task = start_counting("instructions:u", WITH_FLAGS(PMURAW_DIRECT));

	assert_int_equal(count_extra(&cpu, 0, spin_and_sleep, MILLION), 10 * MILLION);
	assert_int_equal(count_extra(&cpu, 1, spin_and_sleep, MILLION), 10 * MILLION);
	assert_int_equal(count_extra(&task, 0, spin_and_sleep, MILLION), 10 * MILLION);
	assert_int_equal(total(&cpu, 0)->state, PMURAW_SIMULATED);
	assert_int_equal(total(&task, 0)->state, PMURAW_SIMULATED);
	end_counting(&task);
	end_counting(&cpu);
	assert_contains(shell(0, "pmuraw stat true 2>&1"), "not measurements");
}

TEST(model, power_loss_without_notice_is_a_disturbance)
{
	struct counting counting;

	reload_module("fault=silent-power-loss");
	counting = start_counting("instructions:u", on_cpus("0"));
	assert_exact(&counting, 0);
	spin_and_sleep(1);
	assert_true(total(&counting, 0)->state & PMURAW_DISTURBED);
	assert_int_equal(total(&counting, 0)->observed, 0x40000011);
	end_counting(&counting);
	reload_module("");
}

TEST(model, a_reserved_bit_that_keeps_its_value_is_no_disturbance)
{
	struct counting counting;

	reload_module("keeps_res0=1");
	counting = start_counting("cycles:u", THIS_THREAD);
	assert_exact(&counting, 0);
	assert_int_equal(total(&counting, 0)->counter, 31);
	end_counting(&counting);
	reload_module("");
}

TEST(model_owner, a_chained_pair_carries)
{
	struct counting counting = start_counting(
		"r8:u," CHAINED ",cpu/event=8,long,indirect,preload=0xffffffffffff0000/u",
		THIS_THREAD);

	assert_exact(&counting, 1);
	assert_int_equal(total(&counting, 1)->bits, 64);
	assert_int_equal(total(&counting, 1)->wraps, 0);
	assert_int_equal(total(&counting, 0)->counter, 4);

	assert_ok(pmuraw_session_stop(counting.session));
	assert_int_equal(total(&counting, 1)->value, total(&counting, 0)->value);
	assert_int_equal(total(&counting, 2)->value, total(&counting, 0)->value);
	assert_int_equal(total(&counting, 2)->wraps, 1);
	assert_int_equal(total(&counting, 2)->interrupts, 1);
	end_counting(&counting);
}

/* The kernel is counted, so some preload makes the carry fall between the readings of the halves. */
TEST(model_owner, a_chained_pair_is_never_read_torn)
{
	for (uint32_t left = 50; left < 20000; left += 50) {
		struct counting counting;
		char event[64];

		snprintf(event, sizeof(event), "cpu/event=8,long,preload=%#x/", -left);
		counting = start_counting(event, on_cpus("0"));
		assert_in_range(total(&counting, 0)->value, 1, 10 * MILLION);
		assert_int_equal(total(&counting, 0)->state, PMURAW_SIMULATED);
		end_counting(&counting);
	}
}

TEST(model_owner, a_lost_carry_is_a_disturbance)
{
	struct counting counting;

	reload_module("fault=lost-carry");
	counting = start_counting(CHAINED, THIS_THREAD);
	spin(MILLION);
	assert_true(total(&counting, 0)->state & PMURAW_DISTURBED);
	end_counting(&counting);
	reload_module("");
}

/* Without the model, QEMU would hold the overflow back until the next timer tick. */
TEST(model_owner, an_overflow_comes_in_time)
{
	struct counting counting = start_counting("cpu/event=8,preload=0xfffe0000/u", THIS_THREAD);
	struct counting kernel = start_counting("instructions:k", WITH_FLAGS(PMURAW_DIRECT));
	struct pmuraw_reader reader;
	uint64_t before;

	assert_ok(pmuraw_reader_init(&reader, kernel.session, 0));
	before = pmuraw_read(&reader);
	spin(0x10000);
	assert_true(pmuraw_read(&reader) - before > 1000);
	assert_int_equal(total(&counting, 0)->interrupts, 1);
	end_counting(&kernel);
	end_counting(&counting);
}

TEST(model_owner, a_dead_or_endless_interrupt_does_not_spoil_the_count)
{
	static const char *const faults[] = { "fault=no-interrupt", "fault=stuck-overflow" };

	for (size_t i = 0; i < LENGTH(faults); i++) {
		struct counting counting;

		reload_module(faults[i]);
		for (int session = 0; session < 2; session++) {
			counting = start_counting("cpu/event=8,preload=0xffff0000/u", THIS_THREAD);
			assert_exact(&counting, 0);
			assert_int_equal(total(&counting, 0)->wraps, 1);
			assert_int_equal(total(&counting, 0)->interrupts > 0, i);
			end_counting(&counting);
		}
	}
	assert_contains(shell(0, "dmesg"), "fires without an overflow; it is now masked");
	reload_module("");
}

static uint64_t foreign_counters(void)
{
	struct pmuraw_machine *machine;
	uint64_t foreign;

	assert_ok(pmuraw_machine_open(&machine));
	foreign = pmuraw_machine_cpu(machine, 0)->foreign;
	pmuraw_machine_close(machine);
	return foreign;
}

TEST(model_owner, counters_that_firmware_runs_are_left_alone)
{
	struct counting counting;

	reload_module("firmware=0x80000001");
	counting = start_counting("instructions:u,cycles:u", THIS_THREAD);
	assert_int_equal(count_extra(&counting, 1, spin_and_sleep, MILLION), 10 * MILLION);
	assert_exact(&counting, 0);
	assert_int_equal(total(&counting, 0)->counter, 1);
	assert_int_equal(total(&counting, 1)->counter, 2);
	assert_int_equal(foreign_counters(), 0x80000001);
	end_counting(&counting);
	assert_int_equal(foreign_counters(), 0x80000001);
	reload_module("");
}

/* With no interrupt, the flag stays set. */
TEST(model_freezing, firmware_that_runs_only_the_cycle_counter_freezes_nothing)
{
	struct counting counting;

	reload_module("pmu_version=7 firmware=0x80000000 fault=no-interrupt");
	counting = start_counting("cpu/event=8,preload=0xffffffffffff0000/u", THIS_THREAD);
	assert_exact(&counting, 0);
	assert_exact(&counting, 0);
	assert_int_equal(total(&counting, 0)->wraps, 1);
	end_counting(&counting);
	reload_module("");
}

TEST(model_freezing, a_freeze_by_firmwares_counter_is_a_disturbance)
{
	struct counting counting;

	reload_module("pmu_version=7 firmware=1");
	counting = start_counting("instructions:u,cycles:u", THIS_THREAD);
	spin(MILLION);
	for (size_t event = 0; event < 2; event++) {
		assert_true(total(&counting, event)->value < MILLION);
		assert_true(total(&counting, event)->state & PMURAW_DISTURBED);
	}
	end_counting(&counting);
	reload_module("");
}

static void assert_blamed(const char *options, const char *blamed, const char *other,
			  const char *layer)
{
	json_t *row = at(shell_json(1, "pmuraw compare --json %s", options), "rows.0");

	assert_string_equal(string_at(row, "verdict"), "mismatch");
	assert_string_equal(string_at(row, "blame"), blamed);
	assert_string_equal(string_at(row, "layer"), layer);
	assert_true(integer_at(row, blamed) > integer_at(row, other));
	if (!json_is_null(at(row, "expected")))
		assert_int_equal(integer_at(row, other), integer_at(row, "expected"));
}

/* The model's reset turns the divider on, and perf, which was not told, leaves it so. */
TEST(model_shared, a_divided_cycle_counter_is_a_disturbance)
{
	struct counting counting;

	reload_module("fault=silent-power-loss");
	spin_and_sleep(1);
	counting = start_counting("instructions:u,cycles:u", THIS_THREAD);
	spin(MILLION);
	assert_false(total(&counting, 0)->state & PMURAW_DISTURBED);
	assert_true(total(&counting, 1)->value < total(&counting, 0)->value / 32);
	assert_true(total(&counting, 1)->state & PMURAW_DISTURBED);
	end_counting(&counting);
	reload_module("");
}

TEST(model_shared, chain_is_refused_for_what_it_is)
{
	assert_contains(shell(3, "pmuraw stat --backend raw -e CHAIN true 2>&1"),
			"only in owner mode");
}

TEST(model_shared, a_fault_in_raw_or_in_perf_is_blamed_on_that_side)
{
	const char *text;

	reload_module("fault=raw-overcount");
	assert_blamed("", "raw", "perf", "driver");
	assert_blamed("--swap", "raw", "perf", "driver");
	assert_blamed("guest spin 1000000", "raw", "perf", "driver");
	shell(1,
	      "pmuraw compare -e instructions:k -- dd if=/dev/zero of=/dev/null count=50000 status=none");

	reload_module("fault=perf-overcount");
	assert_blamed("", "perf", "raw", "driver");
	assert_blamed("guest spin 1000000", "perf", "raw", "driver");
	shell(1,
	      "guest spin 100000000 & pmuraw compare -p $! --duration 50ms; status=$?; kill $!; exit $status");

	text = shell(1, "pmuraw compare");
	assert_contains(text, "raw  counter 0, type 0x80000008, enabled");
	assert_contains(text, "perf counter 1, type 0x80000008, enabled");
	assert_contains(text, "0 migrations");
	assert_contains(text, "about the kernel's PMU driver");
	assert_contains(text, "Likely cause: perf misses the known answer");
	reload_module("");
}

TEST(model_shared, a_faulty_counter_is_blamed_on_whichever_side_uses_it)
{
	reload_module("fault=counter0-overcount");
	assert_blamed("", "raw", "perf", "hardware");
	assert_blamed("--swap", "perf", "raw", "hardware");
	reload_module("");
}
