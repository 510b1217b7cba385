// SPDX-License-Identifier: GPL-2.0-or-later
/* What only RISC-V has: firmware counters, the map of events, and QEMU's and OpenSBI's defects. */
#include <setjmp.h>
#include <signal.h>

#include "guest/common/netlink.h"
#include "guest/common/sampling.h"
#include "uapi/pmuraw-riscv.h"

#define STAT "pmuraw stat --json -o - "
#define WORK " guest spin 1000000"

static const char *const backends[] = { "raw", "perf" };

static size_t nr_backends(void)
{
	return booted_mode() == PMURAW_MODE_SHARED ? 2 : 1;
}

/* It comes before any test that counts through perf; see below. */
TEST(riscv, instructions_are_sampled_on_time)
{
	struct sampler_run run;

	start_sampling(&run, "instructions:u", THIS_THREAD, SAMPLING(.period = PERIOD));
	spin(5 * MILLION);
	finish_sampling(&run);
	assert_int_equal(run.first->taken, 100);
	assert_int_equal(run.in_spin, 100);
	end_sampling(&run);
}

TEST(riscv, compare_gives_the_known_answer)
{
	json_t *result = shell_json(0, "pmuraw compare --json --workload loop:1000000");

	assert_int_equal(integer_at(result, "rows.0.raw"), 2 * MILLION);
	assert_string_equal(string_at(result, "rows.0.verdict"), "match");
	if (booted_mode() == PMURAW_MODE_SHARED)
		assert_int_equal(integer_at(result, "rows.0.perf"), 2 * MILLION);
}

TEST(riscv, the_module_finds_what_the_platform_has)
{
	json_t *cpu = at(shell_json(0, "pmuraw info --json"), "cpus.0");

	assert_string_equal(string_at(cpu, "implemented"), "0xffff0007fffd");
	assert_true(json_is_true(at(cpu, "riscv.filters")));
	assert_true(json_is_true(at(cpu, "riscv.exclusive_events")));
	assert_true(json_is_true(at(cpu, "riscv.exclusive_firmware_events")));
	assert_contains(string_at(cpu, "riscv.firmware"), "OpenSBI");
}

TEST(riscv, one_event_twice_takes_two_passes_and_is_exact)
{
	for (size_t i = 0; i < nr_backends(); i++) {
		json_t *result = shell_json(
			0, STAT "--backend %s -e instructions:u,instructions:u,instructions:u" WORK,
			backends[i]);

		assert_in_range(integer_at(result, "passes"), 2, 3);
		assert_int_equal(integer_at(result, "counts.0.value") / MILLION, 2);
		assert_int_equal(integer_at(result, "counts.2.value"),
				 integer_at(result, "counts.0.value"));
		assert_string_equal(string_at(result, "counts.2.state"), "counted");
		shell(3, "pmuraw stat --backend %s -e '{cycles:u,cycles:k,cycles:u}' true 2>&1",
		      backends[i]);
	}
}

static sigjmp_buf after_trap;

static void resume_after_trap(int number)
{
	siglongjmp(after_trap, number);
}

static bool traps(void (*instruction)(void))
{
	signal(SIGILL, resume_after_trap);
	if (sigsetjmp(after_trap, 1))
		return true;
	instruction();
	return false;
}

static void read_machine_csr(void)
{
	__asm__ __volatile__("csrr zero, 0xb00");
}

static void execute_illegal_instructions(uint64_t times)
{
	while (times--)
		assert_true(traps(read_machine_csr));
}

TEST(riscv, a_firmware_counter_is_exact_and_cannot_be_doubled)
{
	struct counting counting = start_counting("FW_ILLEGAL_INSN,instructions:u", on_cpus("0"));
	struct counting second;
	uint64_t before = total(&counting, 0)->value;

	execute_illegal_instructions(100);
	assert_int_equal(total(&counting, 0)->value - before, 100);
	assert_int_equal(total(&counting, 0)->state, 0);
	assert_true(total(&counting, 0)->counter >= PMURAW_RISCV_FIRST_FIRMWARE_COUNTER);

	assert_int_equal(try_counting(&second, "FW_ILLEGAL_INSN", THIS_THREAD), -EBUSY);
	assert_string_equal(pmuraw_last_refusal()->id, "event-busy");
	end_counting(&second);
	end_counting(&counting);
}

TEST(riscv, a_firmware_counter_neither_filters_nor_samples)
{
	for (size_t i = 0; i < nr_backends(); i++)
		assert_string_equal(
			string_at(
				shell_json(
					0,
					STAT
					"--backend %s -e FW_ILLEGAL_INSN:u sh -c 'pmuraw regs traps_mcycle >/dev/null'",
					backends[i]),
				"counts.0.state"),
			"filter ignored");
	assert_contains(shell(0, "! pmuraw record -e FW_ILLEGAL_INSN true 2>&1"),
			"no overflow interrupt");
}

TEST(riscv, an_event_that_the_firmware_does_not_map_has_no_count)
{
	assert_string_equal(string_at(shell_json(0, STAT "-e branches,cycles true"),
				      "counts.0.state"),
			    "not supported");
	assert_contains(shell(3, "pmuraw stat --backend raw -e r5 true 2>&1"), "riscv,pmu");
}

TEST(riscv, a_sequence_calls_the_firmware_and_survives_a_trap)
{
	static const char count_a_loop[] =
		"pmuraw regs --json 'sbi_a1=8; sbi_a3=2; sbi_call=2; expect sbi_error == 0;"
		" expect sbi_value == 3; sbi_a2=1; sbi_a3=0; sbi_call=3; sbi_call=3;"
		" expect sbi_error == 0xfffffffffffffff9; loop %d; hpmcounter3'";
	struct counting counting;
	uint64_t counts[2];

	for (int i = 0; i < 2; i++)
		counts[i] = strtoull(string_at(shell_json(0, count_a_loop, 1000 + 500 * i),
					       "registers.3.value"),
				     NULL, 0);
	assert_int_equal(counts[1] - counts[0], 1000);
	shell(0, "pmuraw regs 'expect traps_mcycle == 1; expect traps_hpmcounter31 == 1;"
		 " expect traps_hpmcounter3 == 0'");
	assert_contains(shell(3, "pmuraw regs hpmcounter31 2>&1"), "lacks the register");
	/* That function takes an address. */
	shell(0, "! pmuraw regs sbi_call=7 2>&1");

	/* The sequences left instructions running on a counter. */
	counting = start_counting("instructions:u", THIS_THREAD);
	assert_exact(&counting, 0);
	end_counting(&counting);
}

TEST(riscv, a_call_that_could_damage_the_firmware_is_refused)
{
	static const char *const cases[][2] = {
		{ "sbi_a0=0xffffffffffffffff; sbi_a1=0x10; sbi_call=3", "sbi_a0" },
		{ "sbi_call=4", "sbi_a1" },
		{ "sbi_a1=8; loop 2 { sbi_call=4; sbi_a1=0 }", "sbi_a1" },
		{ "sbi_a0=18; sbi_a1=2; sbi_a3=0xf0004; sbi_call=2", "sbi_a0" },
		{ "sbi_a1=1; sbi_a2=1; sbi_a3=0xf0004; sbi_call=2", "sbi_a2" },
		{ "sbi_a1=0x80000; sbi_a2=1; sbi_a3=2; sbi_call=2", "sbi_a2" },
		{ "sbi_a0=99; sbi_a1=1; sbi_a2=1; sbi_a3=2; sbi_call=2", "sbi_a2" },
		{ "sbi_a1=0x80000; sbi_a3=0xfffff; sbi_call=2", "sbi_a3" },
	};

	for (size_t i = 0; i < LENGTH(cases); i++)
		assert_contains(shell(2, "pmuraw regs '%s' 2>&1", cases[i][0]), cases[i][1]);
	/* A call that merely fails is made. */
	shell(0,
	      "pmuraw regs 'sbi_a0=99; sbi_a1=1; sbi_call=3; expect sbi_error == 0xfffffffffffffffd'");
}

/* After an event that perf counted, QEMU loses the counter's next overflow. */
TEST(riscv_shared, an_overflow_that_is_lost_does_not_go_unnoticed)
{
	struct counting earlier = start_through_perf("instructions");
	struct sampler_run run;

	end_counting(&earlier);
	start_sampling(&run, "instructions:u", THIS_THREAD, SAMPLING(.period = PERIOD));
	spin(5 * MILLION);
	finish_sampling(&run);
	assert_true(run.periods >= 10 * MILLION || run.first->state & PMURAW_GAP);
	end_sampling(&run);
}

TEST(riscv_shared, an_event_that_perf_has_already_is_not_counted_as_zero)
{
	struct counting perfs = start_through_perf("instructions"), counting;

	assert_int_equal(try_counting(&counting, "instructions:u", THIS_THREAD), -EBUSY);
	end_counting(&counting);
	for (const char *level = "uk"; *level; level++)
		assert_string_equal(string_at(shell_json(3, STAT "-e instructions:%c true", *level),
					      "counts.0.state"),
				    "not counted");
	assert_contains(shell(3, "pmuraw regs sbi_call=0 2>&1"), "perf has the counters");
	end_counting(&perfs);
}

TEST(riscv_shared, a_pinned_event_that_takes_the_event_marks_the_count)
{
	struct counting counting = start_counting("instructions:u", THIS_THREAD);
	struct counting pinned = start_through_perf("instructions:D");

	assert_int_equal(total(&counting, 0)->state & PMURAW_INEXACT, PMURAW_LOST);
	end_counting(&pinned);
	end_counting(&counting);
}

/* The module's own trial then reads 0 on both of its counters. */
TEST(riscv_shared, exclusive_events_are_noticed_while_perf_has_the_event)
{
	shell(0,
	      "rmmod pmuraw && perf stat -a -o /dev/null -e cycles,instructions,dTLB-load-misses insmod /pmuraw.ko");
	assert_true(json_is_true(
		at(shell_json(0, "pmuraw info --json"), "cpus.0.riscv.exclusive_events")));
	reload_module_adding("");
}

TEST(riscv_shared, events_whose_counters_perf_had_at_the_load_are_counted_later)
{
	shell(0,
	      "rmmod pmuraw && perf stat -a -o /dev/null -e $(yes iTLB-load-misses | head -16 | xargs | tr ' ' ,) insmod /pmuraw.ko");
	assert_true(integer_at(shell_json(0, STAT "--backend raw -e dTLB-load-misses" WORK),
			       "counts.0.value") > 0);
	shell(1, "pmuraw doctor | grep sbi-no-events");
	reload_module_adding("");
}

static void read_hpmcounter3(void)
{
	__asm__ __volatile__("csrr zero, hpmcounter3");
}

TEST(riscv_owner, only_a_thread_that_reads_directly_may_read_the_counter)
{
	struct counting counting = start_counting("instructions:u", WITH_FLAGS(PMURAW_DIRECT));
	struct pmuraw_reader reader;
	pid_t child;

	assert_ok(pmuraw_reader_init(&reader, counting.session, 0));
	assert_true(pmuraw_reader_is_direct(&reader));
	assert_exact(&counting, 0);
	assert_false(traps(read_hpmcounter3));
	child = fork();
	if (!child)
		_exit(!traps(read_hpmcounter3) || pmuraw_read(&reader) < 10 * MILLION);
	wait_for_success(child);

	assert_ok(pmuraw_session_stop(counting.session));
	usleep(1000);
	assert_int_equal(pmuraw_read(&reader), total(&counting, 0)->value);
	end_counting(&counting);
	assert_true(traps(read_hpmcounter3));
}

TEST(riscv_owner, a_chosen_counter_is_exact_across_its_wrap)
{
	struct counting counting = start_counting(
		"cpu/instructions,counter=9,preload=0xffffffffffff0000/u", THIS_THREAD);

	assert_exact(&counting, 0);
	assert_int_equal(total(&counting, 0)->counter, 9);
	assert_int_equal(total(&counting, 0)->wraps, 1);
	end_counting(&counting);
}

static uint64_t read_register(const char *name)
{
	return strtoull(string_at(shell_json(0, "pmuraw regs --json %s", name),
				  "registers.0.value"),
			NULL, 0);
}

TEST(riscv_owner, an_unchecked_sequence_may_pass_any_argument)
{
	static const char empty_set[] =
		"pmuraw regs --unchecked 'sbi_call=4; expect sbi_error == 0xfffffffffffffffd' 2>&1";

	assert_contains(shell(3, empty_set), "unchecked=1");
	reload_module_adding("unchecked=1");
	shell(0, empty_set);
	reload_module_adding("");
}

TEST(riscv_owner, cycle_runs_on_after_it_was_borrowed)
{
	uint64_t before = read_register("cycle"), after;

	shell(0, "pmuraw stat -o /dev/null -e cpu/cycles,counter=0,preload=1/" WORK);
	shell(0, "pmuraw regs 'sbi_a1=1; sbi_a2=1; sbi_call=3; sbi_a2=0; sbi_call=4'");
	after = read_register("cycle");
	assert_true(after > before + 2 * MILLION);
	assert_true(read_register("cycle") > after);
}

TEST(riscv_owner, a_sequence_pauses_a_session_and_leaves_it_exact)
{
	struct counting counting = start_counting("instructions:u,cycles", on_cpus("0"));

	shell(0, "pmuraw regs 'sbi_a1=0x7fff8; sbi_a2=1; sbi_call=4'");
	assert_int_equal(total(&counting, 0)->state & PMURAW_INEXACT, 0);
	assert_int_equal(total(&counting, 1)->state & PMURAW_INEXACT, PMURAW_PAUSED);
	assert_exact(&counting, 0);
	end_counting(&counting);
}

TEST(riscv_owner, sessions_of_tasks_that_meet_on_an_event_mark_the_later)
{
	struct counting first = start_counting("instructions:u", THIS_THREAD);
	struct counting second = start_counting("instructions:u", THIS_THREAD);

	assert_exact(&first, 0);
	assert_int_equal(total(&second, 0)->state & PMURAW_INEXACT, PMURAW_LOST);
	end_counting(&second);
	end_counting(&first);
}

TEST(riscv_owner, without_the_extension_cycle_and_instret_are_read_as_they_run)
{
	json_t *result;

	reload_module_adding("units=cycles,instructions,free-running");
	result = shell_json(0, STAT "-e instructions,instructions,cycles" WORK);
	assert_int_equal(integer_at(result, "passes"), 1);
	assert_in_range(integer_at(result, "counts.1.value"), 2 * MILLION, 10 * MILLION);
	assert_string_equal(string_at(result, "counts.1.state"), "counted");
	assert_contains(shell(3, "pmuraw record --backend raw true 2>&1"), "no SBI PMU extension");
	reload_module_adding("");
}

/* QEMU 7.2. */
TEST(riscv_unfiltered, a_count_whose_filter_is_ignored_is_marked)
{
	for (size_t i = 0; i < nr_backends(); i++) {
		json_t *result = shell_json(
			0, STAT "--backend %s -e instructions:u,cycles:k,cycles" WORK, backends[i]);

		assert_string_equal(string_at(result, "counts.0.state"), "filter ignored");
		assert_string_equal(string_at(result, "counts.1.state"), "filter ignored");
		assert_true(integer_at(result, "counts.1.value") > 2 * (int64_t)MILLION);
		assert_string_equal(string_at(result, "counts.2.state"), "counted");
	}
	assert_contains(shell(0, "pmuraw info"), "ignored, though the ISA string has Sscofpmf");
}

/* With overlays/one-counter-each.dtso, a second count of instructions gets instret from perf. */
TEST(riscv_crowded, perf_takes_another_pass_in_place_of_a_counter_without_a_filter)
{
	json_t *result = shell_json(0, STAT "--backend perf -e r2:u,instructions:u" WORK);

	assert_int_equal(integer_at(result, "passes"), 2);
	assert_string_equal(string_at(result, "counts.1.state"), "counted");
	assert_int_equal(integer_at(result, "counts.1.value"),
			 integer_at(result, "counts.0.value"));
}

TEST(riscv_crowded, compare_marks_a_count_that_perf_gave_such_a_counter)
{
	json_t *result = shell_json(
		3, "pmuraw compare --json --backend perf -e r2:u,instructions:u --" WORK);

	assert_string_equal(string_at(result, "rows.0.sides.perf.state"), "counted");
	assert_string_equal(string_at(result, "rows.1.sides.perf.state"), "filter ignored");
	assert_contains(string_at(result, "rows.1.cause"), "without u or k");
}

TEST(riscv_crowded, the_sides_of_compare_take_turns_on_the_one_counter_with_a_filter)
{
	json_t *result = shell_json(0, "pmuraw compare --json -e instructions:u --" WORK);

	assert_int_equal(integer_at(result, "rows.0.perf"), integer_at(result, "rows.0.raw"));
}

TEST(riscv_crowded, counting_goes_on_when_perf_returns_the_counter)
{
	struct counting counting = start_counting("r2:u", on_cpus("0"));
	struct counting pinned = start_counting("r2:uD", THROUGH_PERF);

	spin(10 * MILLION);
	assert_int_equal(count_held(0, PMURAW_HOLDER_SESSION), 0);
	assert_int_equal(total(&counting, 0)->state, PMURAW_LOST);
	end_counting(&pinned);
	spin(10 * MILLION);
	assert_int_equal(count_extra(&counting, 0, spin, MILLION), 2 * MILLION);
	end_counting(&counting);
}

TEST(riscv_crowded, sampling_goes_on_when_perf_returns_the_counter)
{
	struct counting pinned;
	struct sampler_run run;

	start_sampling(&run, "r2:u", on_cpus("0"), SAMPLING(.period = 10 * MILLION));
	pinned = start_counting("r2:uD", THROUGH_PERF);
	spin(10 * MILLION);
	assert_ok(pmuraw_sampler_stop(run.sampler) || pmuraw_sampler_start(run.sampler));
	end_counting(&pinned);
	assert_lost_events_sample_again(&run);
	end_sampling(&run);
}

TEST(riscv_without_sscofpmf, counting_works_and_the_rest_says_why_not)
{
	json_t *result = shell_json(0, STAT "-e instructions,cycles,dTLB-load-misses" WORK);

	assert_string_equal(string_at(result, "backend"), "raw");
	assert_in_range(integer_at(result, "counts.0.value"), 2 * MILLION, 10 * MILLION);
	assert_string_equal(string_at(result, "counts.0.state"), "counted");
	assert_true(integer_at(result, "counts.2.value") > 0);
	assert_contains(shell(3, "pmuraw stat -e instructions:u true 2>&1"), "no Sscofpmf");
	assert_contains(shell(3, "pmuraw record true 2>&1"), "Sscofpmf");
}

/* Without Sscofpmf no hpmcounter takes cycles, so the defect shows on other events only. */
TEST(riscv_without_sscofpmf, a_second_counter_of_a_cache_event_is_not_counted_as_zero)
{
	for (size_t i = 0; i < nr_backends(); i++) {
		json_t *result =
			shell_json(0, STAT "--backend %s -e dTLB-load-misses,dTLB-load-misses" WORK,
				   backends[i]);

		assert_int_equal(integer_at(result, "passes"), 2);
		assert_true(integer_at(result, "counts.0.value") > 0);
		assert_true(integer_at(result, "counts.1.value") > 0);
	}
}

TEST(riscv_beside, an_event_that_another_program_counts_is_not_counted_as_zero)
{
	static const char *const events[] = { "dTLB-load-misses", "FW_ILLEGAL_INSN" };

	for (size_t i = 0; i < LENGTH(events); i++) {
		struct counting other = start_counting(events[i], on_cpus("0"));

		assert_contains(shell(3, "pmuraw stat --backend raw -e %s true 2>&1", events[i]),
				"a second one reads 0");
		assert_string_equal(
			string_at(shell_json(3, STAT "--backend perf -e %s true", events[i]),
				  "counts.0.state"),
			"not counted");
		assert_contains(shell(3, "pmuraw stat --backend perf -I 10 -e %s" WORK " 2>&1",
				      events[i]),
				"<not counted>");
		end_counting(&other);
	}
}

TEST(riscv_delegated, a_selector_is_read_back_and_a_sample_needs_no_firmware)
{
	struct counting counting = start_counting("instructions:u", on_cpus("0"));
	int64_t firmware_before = 0;
	struct sampler_run run;

	assert_int_equal(read_register("delegated"), 0x7fff8);
	assert_int_equal(read_register("delegated_event3"),
			 PMURAW_RISCV_SINH | PMURAW_RISCV_VSINH | 2);
	assert_exact(&counting, 0);
	end_counting(&counting);

	/* Without a filter, instret counts machine mode too, which an hpmcounter does not. */
	counting = start_counting("cpu/instructions,counter=2/,cpu/instructions,counter=5/",
				  on_cpus("0"));
	start_sampling(&run, "cycles:u", THIS_THREAD, SAMPLING(.period = PERIOD));
	for (int pass = 0; pass < 2; pass++) {
		int64_t firmware;

		assert_ok(pmuraw_session_read(counting.session));
		firmware = (int64_t)(pmuraw_session_count(counting.session, 0, 0)->value -
				     pmuraw_session_count(counting.session, 1, 0)->value);
		/* A call takes hundreds of instructions, and there were 100 samples. */
		if (pass)
			assert_in_range(firmware - firmware_before, 0, 100 * 50);
		firmware_before = firmware;
		spin(5 * MILLION);
	}
	finish_sampling(&run);
	assert_int_equal(run.in_spin, 200);
	end_sampling(&run);
	end_counting(&counting);
}

static uint64_t deep_idles(void)
{
	return strtoull(shell(0, "cat /sys/devices/system/cpu/cpu0/cpuidle/state1/usage"), NULL,
			10);
}

TEST(riscv_idle, counting_and_sampling_go_on_after_a_deep_idle)
{
	struct counting counting = start_counting("instructions:u", on_cpus("0"));
	uint64_t idles = deep_idles();
	struct sampler_run run;

	start_sampling(&run, "cycles:u", on_cpus("0"), SAMPLING(.period = PERIOD));
	usleep(300000);
	assert_exact(&counting, 0);
	finish_sampling(&run);
	assert_true(deep_idles() > idles);
	assert_in_range(run.in_spin, 99, 130);
	end_sampling(&run);
	end_counting(&counting);
}
