// SPDX-License-Identifier: GPL-2.0-or-later
/* pmuraw record on the build machine, through perf_event, read back by its perf. */
#include <pty.h>
#include <signal.h>
#include <sys/wait.h>

#include "support/fixture.h"
#include "support/test.h"

#define RECORD "pmuraw record --backend perf -e cpu-clock:u "
#define BUSY "sh -c 'i=0; while [ $i -lt 60000 ]; do i=$((i + 1)); done'"
/* Perf would otherwise fill a cache in the home directory. */
#define PERF "HOME=$PWD perf "
#define HERE "cd %s && "

/* Returns an empty directory. */
static const char *prepare(void)
{
	static char directory[512];

	require_perf();
	require_program("perf");
	snprintf(directory, sizeof(directory), "%s/recordings", scratch_directory());
	shell(0, "rm -rf %s && mkdir %s", directory, directory);
	return directory;
}

static int64_t number_in(const char *text)
{
	return strtoll(text, NULL, 10);
}

TEST(record, perf_reads_every_sample_of_each_event)
{
	const char *dir = prepare();
	json_t *result = shell_json(0,
				    HERE RECORD
				    "-e software/config=2,period=1,name=page-faults/u --json " BUSY,
				    dir);

	assert_true(integer_at(result, "events.0.samples") > 20);
	assert_true(integer_at(result, "events.1.samples") > 20);
	assert_string_equal(string_at(result, "events.0.backend"), "perf");
	assert_string_equal(string_at(result, "tasks_from"), "perf");
	assert_int_equal(
		number_in(shell(0, HERE PERF "script -F event | grep -c cpu-clock:u", dir)),
		integer_at(result, "events.0.samples"));
	assert_int_equal(
		number_in(shell(0, HERE PERF "script -F event | grep -c page-faults", dir)),
		integer_at(result, "events.1.samples"));
	assert_string_equal(shell(0, HERE PERF "report --stdio 2>&1 >/dev/null", dir), "");
	assert_string_equal(shell(0, HERE PERF "script -F comm | tr -d ' ' | sort -u", dir),
			    "sh\n");
	assert_int_equal(number_in(shell(0, HERE "stat -c %%s perf.data", dir)),
			 integer_at(result, "bytes"));
}

TEST(record, the_header_says_where_it_came_from)
{
	const char *dir = prepare(), *header;
	char release[256];

	snprintf(release, sizeof(release), "# os release : %s", shell(0, "uname -r"));
	shell(0, HERE RECORD "-q -F 999 " BUSY, dir);
	header = shell(0, HERE PERF "report --header-only", dir);
	assert_contains(header, release);
	assert_contains(header, "; cpu-clock:u: perf back end");
	assert_contains(header, "record --backend perf -e cpu-clock:u -q -F 999 sh -c");
	assert_contains(header, "sample_freq } = 999");
	assert_contains(header, "software = 1");
	assert_contains(header, "clockid: monotonic_raw");
	assert_string_equal(shell(0, HERE "stat -c %%a perf.data", dir), "600\n");
}

TEST(record, build_ids_are_those_that_perf_reads)
{
	const char *dir = prepare();

	shell(0, HERE RECORD "-q " BUSY, dir);
	shell(0,
	      HERE "sh=$(realpath /bin/sh) && " PERF "buildid-list | grep -x \"$(" PERF
		   "buildid-list -i $sh) $sh\"",
	      dir);
}

TEST(record, a_running_process_is_described_from_proc)
{
	const char *dir = prepare();

	shell(0,
	      HERE "{ sh -c 'while :; do :; done' & sleep 0.1; " RECORD
		   "-q -p $! --duration 0.3; status=$?; kill $!; exit $status; }",
	      dir);
	assert_string_equal(shell(0, HERE PERF "script -F comm | tr -d ' ' | sort -u", dir),
			    "sh\n");
	assert_null(strstr(shell(0, HERE PERF "script -F ip,dso", dir), "unknown"));
}

TEST(record, it_passes_on_the_status_and_keeps_the_earlier_file)
{
	const char *dir = prepare();

	shell(7, HERE "echo good >perf.data && " RECORD "sh -c 'exit 7' 2>&1", dir);
	assert_string_equal(shell(0, HERE "cat perf.data.old; head -c 8 perf.data", dir),
			    "good\nPERFILE2");
	shell(128 + SIGKILL, HERE RECORD "-o /dev/null sh -c 'kill -9 $$' 2>&1", dir);
	shell(0, HERE RECORD "-o /dev/null --duration 50ms sleep 600 2>&1", dir);
}

TEST(record, a_failure_leaves_the_earlier_files_alone)
{
	const char *dir = prepare();

	shell(0, HERE "echo good >perf.data && echo older >perf.data.old", dir);
	assert_contains(shell(2, HERE RECORD "/no/such 2>&1", dir), "cannot run");
	assert_contains(shell(3, HERE "ulimit -f 2 && " RECORD BUSY " 2>&1", dir), "cannot write");
	assert_string_equal(shell(0, HERE "head -c 8 perf.data.*.tmp; rm perf.data.*.tmp", dir),
			    "PERFILE2");
	assert_contains(shell(3, RECORD "-o /dev/full true 2>&1"), "No space left");
	assert_string_equal(shell(0, HERE "cat *", dir), "good\nolder\n");
}

TEST(record, a_signal_finishes_the_file_and_ends_the_command)
{
	const char *dir = prepare();

	assert_contains(shell(128 + SIGTERM,
			      HERE RECORD "sh -c 'kill $PPID; while :; do :; done' 2>&1", dir),
			"Wrote");
	assert_contains(shell(0, HERE PERF "script --show-task-events", dir), "COMM exec: sh:");
}

/* As when adb or ssh is dropped: the terminal goes, and standard error with it. */
TEST(record, a_hang_up_finishes_the_file)
{
	const char *dir = prepare();
	int terminal, status;
	pid_t recorder = forkpty(&terminal, NULL, NULL, NULL);
	char byte;

	if (!recorder) {
		if (!chdir(dir))
			execlp("sh", "sh", "-c",
			       "exec " RECORD "sh -c '\"$@\"; echo; exec sleep 600' sh " BUSY,
			       NULL);
		_exit(127);
	}
	assert_int_equal(read(terminal, &byte, 1), 1);
	close(terminal);
	assert_int_equal(waitpid(recorder, &status, 0), recorder);
	assert_true(WIFEXITED(status));
	assert_int_equal(WEXITSTATUS(status), 128 + SIGHUP);
	assert_true(integer_at(shell_json(0, HERE "pmuraw report -j", dir), "samples") > 20);

	/* Without a terminal, it is a pipe that goes. */
	assert_string_equal(
		shell(0,
		      HERE
		      "rm perf.data; { { " RECORD
		      "sh -c 'echo >&2; until [ -e gone ]; do :; done; kill -HUP $PPID; exec sleep 600' 2>&1; echo $? >&3; } | { head -c 1 >/dev/null; exec <&-; touch gone; }; } 3>&1",
		      dir),
		"129\n");
	assert_true(
		json_is_true(at(shell_json(0, HERE "pmuraw report -j", dir), "recording.whole")));
}

TEST(record, without_a_pmu_it_suggests_the_clock)
{
	const char *dir = prepare();

	require_feature("host-without-PMU", !host_has_pmu());
	assert_contains(shell(3, HERE "pmuraw record touch ran 2>&1", dir), "-e cpu-clock");
	assert_string_equal(shell(0, "ls %s", dir), "");
}

#define GREETING "sh -c 'echo hello; i=0; while [ $i -lt 60000 ]; do i=$((i + 1)); done'"

TEST(record, a_pipe_has_every_sample_and_none_of_the_commands_output)
{
	static const char *const outputs[] = { "-", "/dev/stdout" };
	const char *dir = prepare();

	for (size_t i = 0; i < LENGTH(outputs); i++) {
		json_t *result = shell_json(0,
					    HERE RECORD
					    "--json -o %s " GREETING
					    " 2>said | tee piped | pmuraw report -j -i -",
					    dir, outputs[i]);
		int64_t samples = integer_at(result, "samples");

		assert_true(json_is_true(at(result, "recording.whole")));
		assert_contains(string_at(result, "recording.description"), "perf back end");
		assert_string_equal(string_at(result, "events.0.event"), "cpu-clock:u");
		assert_int_equal(json_array_size(at(result, "warnings")), 0);
		assert_true(samples > 20);
		assert_int_equal(integer_at(shell_json(0, HERE "sed '1 { /^hello$/d }' said", dir),
					    "samples"),
				 samples);
		assert_int_equal(
			number_in(shell(0,
					HERE "cat piped | " PERF
					     "script -i - -F comm,event | grep -c 'sh cpu-clock:u'",
					dir)),
			samples);
	}
	assert_contains(shell(1,
			      HERE "head -c -$(($(wc -c <piped) / 3)) piped | pmuraw report - 2>&1",
			      dir),
			"damaged or incomplete");
}

TEST(record, a_pipe_that_closes_ends_the_command)
{
	const char *dir = prepare();

	assert_string_equal(
		shell(0,
		      HERE
		      "{ { " RECORD
		      "-o - sh -c 'echo $$ >pid; while :; do :; done' 2>said; echo $? >&3; } | head -c 9000 >/dev/null; } 3>&1",
		      dir),
		"3\n");
	assert_contains(shell(0, HERE "! kill -0 $(cat pid) 2>/dev/null && cat said", dir),
			"Broken pipe");
}

TEST(record, what_a_killed_recorder_leaves_is_read_by_both_and_says_so)
{
	static const char *const outputs[] = { "-o killed", "-o - >killed.tmp" };
	const char *dir = prepare();

	for (size_t i = 0; i < LENGTH(outputs); i++) {
		json_t *result;

		shell(128 + SIGKILL,
		      HERE "rm -f *.tmp; " RECORD
			   "%s sh -c '\"$@\"; sleep 1; kill -9 $PPID' sh " BUSY "; exit $?",
		      dir, outputs[i]);
		result = shell_json(1, HERE "pmuraw report -j killed*.tmp 2>/dev/null", dir);
		assert_contains(string_at(result, "warnings.0"), "never finished");
		assert_contains(string_at(result, "recording.description"),
				"perf back end; not finished");
		assert_true(integer_at(result, "samples") > 20);
		assert_int_equal(
			number_in(shell(
				0, HERE PERF "script -i killed*.tmp -F event | grep -c cpu-clock:u",
				dir)),
			integer_at(result, "samples"));
	}
}

TEST(record, what_release_0_3_left_when_killed_has_a_header_of_zeros_and_is_read)
{
	const char *dir = prepare();
	int64_t samples = integer_at(shell_json(0, HERE RECORD "--json " BUSY, dir), "samples");

	shell(0, HERE "dd if=/dev/zero of=perf.data bs=104 count=1 conv=notrunc status=none", dir);
	assert_int_equal(integer_at(shell_json(1, HERE "pmuraw report -j 2>/dev/null", dir),
				    "samples"),
			 samples);
}

TEST(record, the_summary_points_to_a_command_that_works)
{
	const char *dir = prepare();

	assert_contains(
		shell(0,
		      HERE RECORD
		      "-o 'a b;c' " BUSY
		      " 2>&1 | sed -n \"s/^Wrote.* with '\\(.*\\)'.$/\\1/p\" | tee next | sh",
		      dir),
		"Overhead");
	assert_contains(shell(0, HERE "cat next", dir), "pmuraw report");
}

TEST(record, bad_options_are_status_2)
{
	static const char *const cases[][2] = {
		{ "-c 0", "-c takes" },
		{ "-F fast", "-F takes" },
		{ "-c 1000 -F 99", "give only one of them" },
		{ "-m 0", "-m takes" },
		{ "-m 8,2G", "not '8,2G'" },
		{ "-m K", "-m takes" },
		{ "--call-graph lbr", "fp, dwarf" },
		{ "--call-graph dwarf,65536", "65528" },
		{ "--raw spe.bin", "arm_spe_0" },
		{ "--raw perf.data", "of its own" },
		{ "-r 2", "no option -r" },
	};

	for (size_t i = 0; i < LENGTH(cases); i++)
		assert_contains(shell(2, RECORD "%s true 2>&1", cases[i][0]), cases[i][1]);
}
