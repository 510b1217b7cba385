// SPDX-License-Identifier: GPL-2.0-or-later
/* The tool on one CPU, where counts are exact. */
#include "guest/guest.h"

#define STAT "pmuraw stat --json -o - "
#define COMPARE "pmuraw compare --json "
/* Two more events than fit on the PMU. */
#define TOO_MANY raw_instructions(INSTRUCTION_COUNTERS + 2, ":u")

static json_t *count_at(json_t *result, size_t event)
{
	return json_array_get(at(result, "counts"), event);
}

static void assert_perf_side(json_t *result, int64_t wanted)
{
	if (booted_mode() == PMURAW_MODE_SHARED)
		assert_int_equal(integer_at(result, "rows.0.perf"), wanted);
	else
		assert_true(json_is_null(at(result, "rows.0.perf")));
}

TEST(tool, a_loop_counts_two_million_on_each_back_end)
{
	json_t *result = shell_json(0, COMPARE "-e instructions:u --workload loop:1000000");

	assert_int_equal(integer_at(result, "rows.0.expected"), 2000000);
	assert_int_equal(integer_at(result, "rows.0.raw"), 2000000);
	assert_int_equal(integer_at(result, "rows.0.cpu"), 0);
	assert_string_equal(string_at(result, "rows.0.verdict"), "match");
	assert_perf_side(result, 2000000);
}

TEST(tool, every_workload_has_its_known_answer)
{
	assert_int_equal(
		integer_at(shell_json(0, COMPARE "--workload straight:1000"), "rows.0.raw"), 64000);
	assert_int_equal(integer_at(shell_json(0, COMPARE "--workload branchy:1000"), "rows.0.raw"),
			 10000);
	assert_int_equal(integer_at(shell_json(0, COMPARE "--workload loads:1000"), "rows.0.raw"),
			 10000);
	assert_int_equal(integer_at(shell_json(0, COMPARE "--workload stores:1000"), "rows.0.raw"),
			 10000);
}

TEST(tool, a_count_other_than_the_expected_one_is_a_mismatch)
{
	json_t *result =
		shell_json(1, COMPARE "--workload loop:1000 --expect %d", 2000 + LEAST_MISMATCH);

	assert_string_equal(string_at(result, "rows.0.verdict"), "mismatch");
	assert_string_equal(string_at(result, "rows.0.blame"),
			    booted_mode() == PMURAW_MODE_SHARED ? "both" : "raw");
	assert_contains(shell(3, "pmuraw compare -e %s:u", arch.unsupported_event),
			"neither side can count");
}

TEST(owner, perf_has_no_pmu_and_raw_is_exact)
{
	int64_t shorter = integer_at(shell_json(0, STAT "-e instructions:u guest family 1000000"),
				     "counts.0.value");

	assert_int_equal(integer_at(shell_json(0, STAT "-e instructions:u guest family 3000000"),
				    "counts.0.value"),
			 shorter + 4 * MILLION * FAMILY_SIZE);
	assert_contains(shell(0, "perf stat -e instructions:u true 2>&1"), "<not supported>");
	assert_string_equal(string_at(shell_json(3, STAT "--backend perf -e cycles true"),
				      "counts.0.state"),
			    "not supported");
	assert_string_equal(string_at(shell_json(3, COMPARE "true"), "rows.0.verdict"),
			    "inconclusive");
	assert_contains(shell(3, "pmuraw compare true"), "count a built-in loop");
}

TEST(shared, raw_and_perf_agree_on_a_forking_command_beside_a_busy_neighbour)
{
	pid_t neighbour = start_neighbour();
	json_t *result = shell_json(0, COMPARE "-e instructions:u -- guest family 5000000");

	stop_child(neighbour);
	assert_int_equal(integer_at(result, "rows.0.raw") / MILLION, 10 * FAMILY_SIZE);
	assert_int_equal(integer_at(result, "rows.0.raw"), integer_at(result, "rows.0.perf"));
}

TEST(shared, kernel_counts_of_a_short_command_are_inconclusive)
{
	json_t *result = shell_json(3, COMPARE "-e instructions:u,instructions:k,cycles -- true");

	assert_string_equal(string_at(result, "rows.0.verdict"), "match");
	assert_string_equal(string_at(result, "rows.1.verdict"), "inconclusive");
	assert_string_equal(string_at(result, "rows.2.verdict"), "inconclusive");
	assert_contains(string_at(result, "rows.1.cause"), "an exit");
}

/* Raw and perf switch tasks at different points, which here is small beside the kernel's work. */
TEST(shared, kernel_counts_agree)
{
	json_t *result = shell_json(
		0, COMPARE
		"-e instructions:k -- dd if=/dev/zero of=/dev/null count=70000 status=none");

	assert_true(integer_at(result, "rows.0.raw") > 50 * (int64_t)MILLION);
	assert_true(integer_at(result, "rows.0.allowance") <
		    integer_at(result, "rows.0.raw") / 100);
}

TEST(shared, what_is_running_can_be_compared)
{
	pid_t neighbour = start_neighbour();

	assert_true(integer_at(shell_json(0, COMPARE "-p %d --duration 30ms", neighbour),
			       "rows.0.raw") > 20 * (int64_t)MILLION);
	assert_true(integer_at(shell_json(0, COMPARE "-a --duration 30ms -e cycles"),
			       "rows.0.perf") > 20 * (int64_t)MILLION);
	stop_child(neighbour);
}

static int64_t perf_stat_count(const char *around)
{
	/* The same environment and arguments, since their length changes the count. */
	shell(0,
	      "%s env -i /bin/perf stat -x, -o /tmp/perf -e instructions:u /home/guest spin 5000000",
	      around);
	return strtoll(shell(0, "grep instructions /tmp/perf"), NULL, 10);
}

static int64_t our_count(const char *around)
{
	return integer_at(
		shell_json(0, "%s env -i /bin/" STAT "-e instructions:u /home/guest spin 5000000",
			   around),
		"counts.0.value");
}

TWIN_TEST(shared, perf_stat_and_pmuraw_do_not_disturb_each_other)
{
	int64_t alone = perf_stat_count("");
	int64_t ours = our_count("");

	assert_int_equal(alone / MILLION, 10);
	assert_int_equal(
		perf_stat_count(
			"pmuraw stat -o /dev/null -a -e instructions,cycles,instructions:u"),
		alone);
	assert_int_equal(perf_stat_count("pmuraw stat -o /dev/null -e instructions:u"), alone);
	assert_int_equal(our_count("perf stat -a -o /dev/null -e cycles,instructions"), ours);
	assert_int_equal(our_count("perf stat -o /dev/null -e instructions:u"), ours);
	shell(0, "perf stat -a -o /dev/null -e cycles,instructions " COMPARE
		 "--workload loop:3000000");
}

TWIN_TEST(shared, what_raw_cannot_count_goes_to_perf)
{
	json_t *result = shell_json(0, STAT "-e instructions:u,instructions:uH guest spin 1000000");

	assert_string_equal(string_at(result, "backend"), "perf");
	assert_contains(string_at(result, "counts.1.fallback"), "no G, H or p");
	assert_int_equal(integer_at(result, "counts.1.value") / MILLION, 2);
	assert_int_equal(integer_at(result, "counts.1.value"),
			 integer_at(result, "counts.0.value"));
	assert_contains(shell(0, "pmuraw stat -x, -e cycles:G true 2>&1"), ",only,\"cycles:G: raw");
	assert_contains(shell(3, "pmuraw stat --backend raw -e cycles:G true 2>&1"),
			"use the perf");

	result = shell_json(0, STAT "-e %s,%s guest spin 1000000", TOO_MANY,
			    raw_instructions(1, ":uH"));
	assert_int_equal(integer_at(result, "passes"), 2);
	assert_string_equal(string_at(result, "counts.0.backend"), "perf");
	assert_int_equal(integer_at(count_at(result, INSTRUCTION_COUNTERS + 2), "value"),
			 integer_at(result, "counts.0.value"));

	result = shell_json(3, COMPARE "-e instructions:uH");
	assert_int_equal(integer_at(result, "rows.0.perf"), 2 * MILLION);
	assert_contains(string_at(result, "rows.0.fallback"), "no G, H or p");

	result = shell_json(0, "pmuraw record --json -e cycles:uH -c 100000 guest spin 1000000");
	assert_int_equal(integer_at(result, "events.0.samples") / 10, 2);
	assert_contains(string_at(result, "events.0.fallback"), "no G, H or p");
	assert_contains(shell(0, "pmuraw record -e %s true 2>&1 | sed 's/ %s:/ EVENT:/'", TOO_MANY,
			      raw_instructions(1, ":u")),
			"Through perf_event, because EVENT: cpu0: no counter");
}

TEST(owner, an_event_that_raw_refuses_does_not_cost_the_others_their_counts)
{
	json_t *result = shell_json(0, STAT "-e cycles:G,instructions:u guest spin 1000000");

	assert_string_equal(string_at(result, "counts.0.state"), "not supported");
	assert_contains(string_at(result, "counts.0.fallback"), "no G, H or p");
	assert_int_equal(integer_at(result, "counts.1.value") / MILLION, 2);
	assert_true(json_is_null(at(result, "counts.1.fallback")));
}

TWIN_TEST(tool, too_many_events_make_exact_passes)
{
	json_t *result = shell_json(0, STAT "-e %s -e page-faults guest spin 1000000", TOO_MANY);
	json_t *last = count_at(result, INSTRUCTION_COUNTERS + 1);
	const char *most = raw_instructions(INSTRUCTION_COUNTERS - 2, "");
	const char *two = raw_instructions(2, "");

	assert_int_equal(integer_at(result, "passes"), 2);
	assert_int_equal(integer_at(last, "pass"), 2);
	assert_int_equal(integer_at(last, "value"), integer_at(result, "counts.0.value"));
	assert_string_equal(string_at(count_at(result, INSTRUCTION_COUNTERS + 2), "backend"),
			    "perf");
	assert_contains(shell(0, "pmuraw stat -e %s true 2>&1", TOO_MANY), "2 passes");
	assert_contains(shell(0, "pmuraw stat -e '{%s},{%s},{%s},{%s}' true 2>&1", most, most, two,
			      two),
			"2 passes");
	assert_string_equal(shell(0, "echo x >/tmp/in; pmuraw stat -o /dev/null -e %s cat </tmp/in",
				  TOO_MANY),
			    "x\nx\n");
}

TWIN_TEST(tool, what_cannot_be_repeated_is_refused_or_scaled)
{
	int64_t both_turns;
	pid_t neighbour;
	json_t *result;

	assert_contains(shell(3, "pmuraw stat -a --duration 1 -e %s 2>&1", TOO_MANY), "--scale");
	assert_contains(shell(3, "echo | pmuraw stat -e %s cat 2>&1", TOO_MANY), "pipe");
	assert_contains(shell(3, "pmuraw stat -e '{%s}' true 2>&1",
			      raw_instructions(INSTRUCTION_COUNTERS + 1, "")),
			"no counter");

	/* The neighbour runs one instruction a nanosecond, less the kernel's ticks. */
	neighbour = start_neighbour();
	result = shell_json(0, STAT "--scale -e %s -p %d --duration 400ms", TOO_MANY, neighbour);
	stop_child(neighbour);
	both_turns = integer_at(count_at(result, 0), "running_ns") +
		     integer_at(count_at(result, INSTRUCTION_COUNTERS + 1), "running_ns");
	for (int i = 0; i < INSTRUCTION_COUNTERS + 2; i++) {
		json_t *count = count_at(result, i);
		int64_t enabled = integer_at(count, "enabled_ns");

		assert_string_equal(string_at(count, "state"), "scaled");
		assert_in_range(integer_at(count, "running_ns"), both_turns / 3,
				both_turns * 2 / 3);
		assert_in_range(integer_at(count, "value"), integer_at(count, "running_ns"),
				enabled);
		if (!kernel_is_fast())
			continue;
		assert_true(integer_at(count, "value") >= enabled - enabled / 50);
		assert_in_range(enabled, 360 * MILLION, integer_at(result, "elapsed_ns"));
	}
}

TEST(tool, stat_shows_ratios_and_mixes_back_ends)
{
	const char *text = shell(0, "pmuraw stat -r 2 -d guest spin 10000000 2>&1");
	json_t *result;

	assert_contains(text, "1.000 insn per cycle");
	assert_contains(text, "GHz");
	assert_contains(text, "+-");

	result = shell_json(0, STAT "-e sched:sched_process_fork,instructions:u guest family 1");
	assert_int_equal(integer_at(result, "counts.0.value"), FAMILY_SIZE - 1);
	assert_string_equal(string_at(result, "backend"), "raw");
	assert_string_equal(string_at(result, "provenance.core_types.0.mode"),
			    string_at(result, "counts.1.mode"));
}

TEST(tool, stat_follows_a_running_process_to_its_end)
{
	json_t *result =
		shell_json(0, "(sleep 0.2; guest spin 5000000) & " STAT "-e instructions:u -p $!");

	assert_int_equal(integer_at(result, "counts.0.value") / MILLION, 10);
	assert_contains(shell(2, "pmuraw stat -p 4000000 2>&1"), "no task 4000000");
	assert_string_equal(
		shell(0,
		      "pmuraw stat -aA -I 100 --duration 0.25 -x, -e cycles -o - | grep -c ,CPU0,"),
		"3\n");
}

/* It keeps the outer /proc, in which process 2 is a kernel thread that never ends. */
TEST(tool, stat_follows_a_process_in_a_pid_namespace)
{
	json_t *result;

	require_feature("PID-namespaces", !access("/proc/self/ns/pid", F_OK));
	result = shell_json(0, "unshare -pf sh -c '(sleep 0.2; guest spin 5000000) & exec " STAT
			       "--duration 9 -e instructions:u,faults -p $!'");
	assert_int_equal(integer_at(result, "counts.0.value") / MILLION, 10);
	assert_true(integer_at(result, "counts.1.value") > 20);
	assert_true(integer_at(result, "elapsed_ns") < 1000 * (int64_t)MILLION);
}

TEST(shared, user_and_system_time_of_whole_cpus_come_from_the_kernel)
{
	json_t *result = shell_json(0, STAT "-a -e user_time,system_time guest spin 100000000");
	int64_t user = integer_at(result, "counts.0.value");
	int64_t busy = user + integer_at(result, "counts.1.value");

	/* The CPU is never idle meanwhile, and the kernel keeps each time in steps of 10 ms. */
	assert_in_range(user, 180 * MILLION, 220 * MILLION);
	assert_in_range(llabs(busy - integer_at(result, "elapsed_ns")), 0, 20 * MILLION);
}

TEST(tool, names_come_from_files)
{
	json_t *result = shell_json(
		0,
		"echo '[{\"EventName\": \"MINE\", \"EventCode\": \"%#x\"}]' | gzip >/tmp/list; " STAT
		"--events-file /tmp/list -e mine:u,instructions:u guest spin 1000000",
		arch.instructions.number);

	assert_int_equal(integer_at(result, "counts.0.value"),
			 integer_at(result, "counts.1.value"));
	assert_contains(shell(0, "pmuraw list tracepoint"), "sched:sched_switch\n");
}

TEST(tool, a_sequence_fails_by_its_expectations_and_repeats)
{
	static const char run[] = "pmuraw regs %s '%s=0; isb; expect %s & 1 == %d'";
	const char *name = arch.control_register_name;
	json_t *result;

	assert_contains(shell(0, run, "-r 20", name, name, 0), "None of 20 runs failed");
	assert_contains(shell(1, run, "", name, name, 1), "FAIL: step 3, on line 1: expected");

	result = shell_json(1, run, "-j -r 20", name, name, 1);
	assert_true(json_is_false(at(result, "registers.0.holds")));
	assert_int_equal(integer_at(result, "cpus.0.failures"), 20);
	assert_int_equal(integer_at(result, "cpus.0.first_failure"), 1);
	result = shell_json(1, run, "-j -r 5000 --stop-on-failure", name, name, 1);
	assert_int_equal(integer_at(result, "cpus.0.runs"), 1);
}
