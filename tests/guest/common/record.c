// SPDX-License-Identifier: GPL-2.0-or-later
/* pmuraw record, read back by the guest's perf. */
#include <signal.h>
#include <sys/wait.h>

#include "guest/common/record.h"

#define CYCLES RECORD "-e cycles:u -c 100000 "
/* A sample may skid into a system call, and a recording of user space has no map of the kernel. */
#define UNKNOWN_IN_USER_SPACE " [0-9a-f]\\{1,15\\} .*unknown"
#define PERIOD 100000

/* The guest has no addr2line to find inlined code. */
int64_t script_lines(const char *options, const char *pattern)
{
	shell(0,
	      "perf script --no-inline %s >/tmp/script 2>/tmp/warnings || { cat /tmp/warnings; false; }",
	      options);
	return strtoll(shell(0, "grep -c -e '%s' /tmp/script || true", pattern), NULL, 10);
}

static int64_t samples_in_spin(const char *command)
{
	char pattern[64];

	snprintf(pattern, sizeof(pattern), "^ *%s  *[0-9a-f]* spin$", command);
	return script_lines("-G -F comm,ip,sym", pattern);
}

static const char *booted_mode_name(void)
{
	return booted_mode() == PMURAW_MODE_OWNER ? "owner" : "shared";
}

TEST(record, forty_million_cycles_are_400_samples)
{
	/* The program's start is counted too, and takes its share of the samples. */
	int64_t cycles =
		integer_at(shell_json(0, "pmuraw stat --json -o - -e cycles:u guest nest 20000000"),
			   "counts.0.value");
	json_t *result = shell_json(0, CYCLES "guest nest 20000000");
	int64_t in_spin = samples_in_spin("guest");
	char row[64];

	assert_int_equal(integer_at(result, "samples"), cycles / PERIOD);
	assert_int_equal(integer_at(result, "events.0.taken"), cycles / PERIOD);
	assert_int_equal(script_lines("-F period,event", " 100000 cycles:u:"), cycles / PERIOD);
	assert_string_equal(string_at(result, "events.0.backend"), "raw");
	assert_string_equal(string_at(result, "events.0.mode"), booted_mode_name());
	assert_int_equal(json_array_size(at(result, "advice")), 0);

	assert_in_range(in_spin, 399, 401);
	snprintf(row, sizeof(row), " %ld guest [.] spin", in_spin);
	assert_contains(shell(0, "perf report --stdio -n --sort dso,sym | tr -s ' '"), row);
	snprintf(row, sizeof(row), "cycles:u: raw back end, %s mode", booted_mode_name());
	assert_contains(shell(0, "perf report --header-only | grep cpudesc"), row);
}

TEST(record, the_default_is_cycles_with_the_kernel_and_its_symbols)
{
	json_t *result =
		shell_json(0, RECORD "-g dd if=/dev/zero of=/dev/null count=30000 status=none");

	assert_string_equal(string_at(result, "events.0.event"), "cycles");
	assert_true(script_lines("-F ip,sym,dso", "sys_read (.kernel.kallsyms.)") > 0);
	assert_int_equal(script_lines("-G -F ip,sym", "ffff[0-9a-f]\\{12\\} .unknown"), 0);
	assert_contains(shell(0, "perf script --show-mmap-events | grep MMAP"), "x [pmuraw");
	shell(0, "perf buildid-list | grep -x \"$(perf buildid-list -k) .kernel.kallsyms.\"");
}

TEST(record, call_chains_lead_to_the_callers)
{
	int64_t in_spin;

	shell_json(0, CYCLES "-g -d guest nest 5000000");
	in_spin = samples_in_spin("guest");
	assert_in_range(in_spin, 99, 101);
	assert_int_equal(script_lines("-F ip,sym", " middle$"), in_spin);
	assert_int_equal(script_lines("-F ip,sym", " outer$"), in_spin);
}

TEST(record, what_is_already_running_has_symbols)
{
	static const char *const targets[] = { "-p $pid", "-t $pid", "-a", "-C 0" };
	pid_t neighbour = start_neighbour();

	for (size_t i = 0; i < LENGTH(targets); i++) {
		json_t *result = shell_json(0, "pid=%d; " CYCLES "%s --duration 20ms", neighbour,
					    targets[i]);
		char pattern[64];

		/* The compiler may have copied the loop into its caller. */
		snprintf(pattern, sizeof(pattern), "guest  *%d .* \\(spin\\|start_neighbour\\)$",
			 neighbour);
		kill(neighbour, SIGSTOP);
		assert_in_range(script_lines("-F comm,pid,ip,sym", pattern), 100,
				integer_at(result, "samples"));
		assert_int_equal(script_lines("-F ip,dso", UNKNOWN_IN_USER_SPACE), 0);
		kill(neighbour, SIGCONT);
	}
	stop_child(neighbour);
	assert_contains(shell(0, "perf buildid-list"), " /home/guest\n");
}

TEST(record, short_lived_children_and_dlopen_have_symbols)
{
	const char *script = "sh -c 'for i in 1 2 3; do guest nest 500000; done; guest dlopen 500'";

	shell_json(0, CYCLES "%s", script);
	assert_in_range(samples_in_spin("guest"), 3 * 9, 3 * 11);
	assert_true(script_lines("-F ip,sym,dso", " adler32.*libz.so") > 10);
	assert_int_equal(script_lines("-F ip,dso", UNKNOWN_IN_USER_SPACE), 0);
	assert_contains(shell(0, "perf buildid-list"), "/libz.so.1\n");

	shell_json(0, RECORD "-i -e cycles:u -c 100000 %s", "sh -c 'guest nest 500000; :'");
	assert_int_equal(samples_in_spin("guest"), 0);
}

TEST(record, both_back_ends_share_a_file)
{
	json_t *result =
		shell_json(0, RECORD "-e cycles:u,sched:sched_process_fork guest family 1000000");

	assert_string_equal(string_at(result, "events.0.backend"), "raw");
	assert_string_equal(string_at(result, "events.1.backend"), "perf");
	assert_int_equal(script_lines("", " cycles:u:"), integer_at(result, "events.0.samples"));
	assert_int_equal(script_lines("", "sched_process_fork.*child_comm=guest"), FAMILY_SIZE - 1);
}

TEST(record, a_pipe_has_the_kernel_and_the_tracepoints_too)
{
	json_t *result = shell_json(
		0,
		RECORD "-e cycles,sched:sched_process_fork -o - guest family 1000000 2>&1 >piped");

	assert_int_equal(script_lines("-i - <piped", "sched_process_fork.*child_comm=guest"),
			 FAMILY_SIZE - 1);
	assert_int_equal(strtoll(shell(0, "grep -c ' cycles:' /tmp/script"), NULL, 10),
			 integer_at(result, "events.0.samples"));
	result = shell_json(0, "cat piped | pmuraw report -j -e sched -s sym -");
	assert_true(json_is_true(at(result, "recording.whole")));
	assert_string_not_equal(string_at(result, "rows.0.symbol"), "[unknown]");
}

TEST(record, the_perf_back_end_copies_stacks)
{
	require_feature("perf-unwinder", !arch.perf_cannot_unwind);
	shell_json(0,
		   RECORD "-e cpu-clock:u -c 1000000 --call-graph dwarf,4096 guest nest 5000000");
	assert_true(samples_in_spin("guest") >= 9);
	/* Only unwinding finds the caller of a leaf. */
	assert_int_equal(script_lines("-F ip,sym", " inner$"), samples_in_spin("guest"));
	assert_contains(shell(0, "perf evlist -v"), "sample_stack_user: 4096");
}

TEST(record, every_sample_that_a_full_ring_loses_is_counted)
{
	json_t *result = shell_json(
		0, CYCLES "-m 1 sh -c 'kill -STOP $PPID; guest nest 20000000; kill -CONT $PPID'");
	char total[64];

	assert_true(integer_at(result, "lost") > 200);
	assert_int_equal(integer_at(result, "samples") + integer_at(result, "lost"),
			 integer_at(result, "events.0.taken"));
	assert_contains(string_at(result, "advice.0"), "-m");
	assert_int_equal(script_lines("-F event", "cycles:u"), integer_at(result, "samples"));
	snprintf(total, sizeof(total), "Total Lost Samples: %ld\n", integer_at(result, "lost"));
	assert_contains(shell(0, "perf report --stdio 2>&1"), total);
}

TEST(record, too_short_a_period_is_throttled_and_says_so)
{
	json_t *result;

	require_rapid_overflows();
	result = shell_json(0, RECORD "-e cycles:u -c 100 guest nest 5000000");
	assert_true(integer_at(result, "throttles") > 0);
	assert_contains(shell(0, "perf report --header-only | grep cpudesc"), "[throttled]");
	assert_int_equal(strtoll(shell(0, "perf report --stats | awk '/ THROTTLE/ { print $3 }'"),
				 NULL, 10),
			 integer_at(result, "throttles"));
}

/* As a terminal does it: to the whole process group. */
TEST(record, ctrl_c_finishes_the_file)
{
	pid_t recorder = fork();
	int status;

	if (!recorder) {
		setpgid(0, 0);
		signal(SIGINT, SIG_DFL);
		execlp("pmuraw", "pmuraw", "record", "-q", "-e", "cycles:u", "-c", "100000", "sh",
		       "-c", "guest nest 5000000; kill -INT 0; sleep 600", NULL);
		_exit(127);
	}
	assert_int_equal(waitpid(recorder, &status, 0), recorder);
	assert_true(WIFEXITED(status));
	assert_int_equal(WEXITSTATUS(status), 128 + SIGINT);
	assert_in_range(samples_in_spin("guest"), 99, 101);
}

TEST(record, a_full_disk_keeps_the_earlier_recordings)
{
	shell(0, "mkdir -p /small && mount -t tmpfs -o size=64k none /small");
	shell_json(0, CYCLES "-o /small/data guest nest 100000");
	shell(0, "cp /small/data /tmp/first");
	shell_json(0, CYCLES "-o /small/data guest nest 200000");
	shell(0, "cp /small/data /tmp/second");

	assert_contains(shell(3, CYCLES "-o /small/data -m 8 guest nest 99000000000 2>&1"),
			"No space left on device; what was recorded until then is in /small/data.");
	assert_contains(shell(0, "pmuraw report -i /small/data.*.tmp 2>&1; rm /small/data.*.tmp"),
			"spin");
	assert_string_equal(shell(0, "ls /small; pidof guest | wc -w"), "data\ndata.old\n1\n");
	shell(0, "cmp /small/data /tmp/second && cmp /small/data.old /tmp/first && umount /small");
}

TEST(record_owner, the_perf_back_end_has_no_pmu_and_takes_no_clock_instead)
{
	assert_contains(shell(3, RECORD "--backend perf true 2>&1"), "-e cpu-clock");
}

TEST(record_owner, without_perf_event_proc_gives_the_symbols)
{
	json_t *result = shell_json(0, "guest noperf " CYCLES "sh -c 'guest nest 20000000; :'");

	assert_string_equal(string_at(result, "tasks_from"), "proc");
	assert_in_range(samples_in_spin("guest"), 399, 401);
	assert_string_equal(shell(0, "cat /tmp/warnings"), "");
	assert_contains(shell(0, "perf report --header-only | grep cpudesc"), "from /proc only");
}

TEST(record_shared, the_perf_back_end_takes_the_same_samples)
{
	json_t *result = shell_json(0, CYCLES "--backend perf guest nest 20000000");

	assert_string_equal(string_at(result, "events.0.backend"), "perf");
	assert_in_range(samples_in_spin("guest"), 399, 401);
}

TEST(record, a_killed_recorder_leaves_no_recording_and_frees_the_counter)
{
	shell(0, "echo good >perf.data");
	shell(128 + SIGKILL, CYCLES "sh -c 'guest nest 500000; kill -KILL $PPID'; exit $?");
	assert_string_equal(shell(0, "cat perf.data; rm perf.data.*.tmp"), "good\n");
	shell_json(0, CYCLES "guest nest 5000000");
	assert_in_range(samples_in_spin("guest"), 99, 101);
}

#define ONLINE(state) "echo " #state " >/sys/devices/system/cpu/cpu1/online"

/*
 * Perf's events are opened again at the CPU's uevent, and miss what runs until then. On
 * PREEMPT_RT that gap outlasts the program, whose mappings the raw back end gets from perf too.
 */
static void record_across_hotplug(const char *options, const char *script, int64_t first)
{
	bool has_gap = strstr(options, kernel_is_real_time() ? "-a" : "-a --backend perf");
	const char *gap = has_gap ? "sleep 0.5;" : "";
	json_t *result = shell_json(0,
				    CYCLES "%s sh -c '%s; %s taskset 2 /tmp/second nest 10000000'",
				    options, script, gap);
	int64_t in_spin;

	assert_int_equal(integer_at(result, "samples") + integer_at(result, "lost"),
			 integer_at(result, "events.0.taken"));
	in_spin = script_lines("-F comm,cpu,event,ip,sym", "second .001. cycles:u.* spin$");
	if (in_spin < 199)
		fail_msg("record '%s' should have 200 samples in spin(), and has %ld of %ld",
			 options, in_spin, integer_at(result, "samples"));
	assert_string_equal(shell(0, "cat /tmp/warnings"), "");
	assert_int_equal(strtoll(shell(0, "wc -l </tmp/script"), NULL, 10),
			 integer_at(result, "samples"));
	assert_true(strtoll(shell(0, "grep -c 'first .001.* spin$' /tmp/script || :"), NULL, 10) >=
		    first);
	assert_int_equal(
		strtoll(shell(0,
			      "pmuraw script -F comm,cpu,sym 2>/dev/null | grep -c 'second .001.* spin$'"),
			NULL, 10),
		strtoll(shell(0, "grep -c 'second .001.* spin$' /tmp/script"), NULL, 10));
	assert_int_equal(!!strstr(shell(0, "pmuraw report 2>&1"), "[partial]"),
			 !!strstr(options, "-a"));
}

static void record_each_way(const char *before, const char *script, int64_t first)
{
	static const char *const ways[] = { "", "-a", "--backend perf", "-a --backend perf" };

	hold_perfs_max_rate();
	shell(0, "cp guest /tmp/first && cp guest /tmp/second");
	for (size_t i = 0; i < (booted_mode() == PMURAW_MODE_OWNER ? 2 : LENGTH(ways)); i++) {
		shell(0, "%s", before);
		record_across_hotplug(ways[i], script, first);
	}
}

TEST(record_smp, a_cpu_that_goes_and_comes_is_followed)
{
	record_each_way(":", "taskset 2 /tmp/first nest 5000000; " ONLINE(0) "; " ONLINE(1), 99);
}

TEST(record_smp, a_cpu_that_was_offline_at_the_start_is_followed)
{
	record_each_way(ONLINE(0), ONLINE(1), 0);
}

TEST(record_smp, a_cpu_that_the_module_has_never_seen_is_followed)
{
	static const char *const targets[] = { "", "-a" };

	hold_perfs_max_rate();
	shell(0, "cp guest /tmp/second");
	for (size_t i = 0; i < LENGTH(targets); i++) {
		json_t *result;

		shell(0, ONLINE(0));
		reload_module_adding("");
		result = shell_json(0,
				    CYCLES
				    "%s sh -c '" ONLINE(1) "; taskset 2 /tmp/second nest 10000000'",
				    targets[i]);
		assert_string_equal(string_at(result, "events.0.backend"), "raw");
		assert_true(
			strtoll(shell(0,
				      "pmuraw script -F comm,cpu,sym 2>/dev/null | grep -c 'second .001.* spin$'"),
				NULL, 10) >= 199);
	}
}

/* The program ends before its mappings could be read from /proc. */
TEST(record_smp, a_cpu_that_came_back_reports_its_tasks_again)
{
	hold_perfs_max_rate();
	shell(0, "cp guest /tmp/second");
	shell_json(
		0,
		CYCLES "-a -o - sh -c '" ONLINE(0) "; " ONLINE(
			1) "; sleep 0.05; kill -STOP $PPID; "
			   "taskset 2 /tmp/second nest 5000000; kill -CONT $PPID' 2>&1 >perf.data");
	assert_true(script_lines("-F comm,cpu,ip,sym", "second .001.* spin$") >= 99);
}
