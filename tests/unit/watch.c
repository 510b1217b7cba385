// SPDX-License-Identifier: GPL-2.0-or-later
/* How stat starts its command, and what ends it. */
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

#include "unit/host.h"

#define JSON STAT " -j -o - "
#define THREADS 200

TEST(watch, a_hang_up_ends_the_count_unless_it_is_ignored)
{
	json_t *result;

	require_perf();
	result = shell_json(128 + SIGHUP,
			    JSON "-e task-clock:u sh -c 'kill -HUP $PPID; exec sleep 9'");
	assert_true(integer_at(result, "counts.0.value") > 0);
	assert_true(integer_at(result, "elapsed_ns") < 9000000000);
	shell(0, "nohup " JSON "-e task-clock:u sh -c 'kill -HUP $PPID; exec sleep 0.1' 2>&1");
}

static void *sleep_for_ever(void *unused)
{
	pause();
	return unused;
}

static pid_t start_threads(void)
{
	int ready[2];
	pid_t child;
	char byte;

	assert_int_equal(pipe(ready), 0);
	child = fork();
	if (!child) {
		for (int i = 0; i < THREADS; i++)
			pthread_create(&(pthread_t){ 0 }, NULL, sleep_for_ever, NULL);
		close(ready[1]);
		sleep(20);
		_exit(0);
	}
	close(ready[1]);
	assert_int_equal(read(ready[0], &byte, 1), 0);
	close(ready[0]);
	return child;
}

TEST(watch, the_limit_on_descriptors_is_raised_but_not_for_the_command)
{
	pid_t child;

	require_perf();
	child = start_threads();
	assert_string_equal(shell(0,
				  "ulimit -Sn %d; ulimit -Hn 1000; " STAT
				  " -o /dev/null -e cs:u -p %d sh -c 'ulimit -Sn; ulimit -Hn'",
				  THREADS / 2, child),
			    "100\n1000\n");
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
}

TEST(watch, stat_measures_times_itself)
{
	json_t *result;

	require_perf();
	result = shell_json(0,
			    JSON "-e duration_time,user_time,system_time,task-clock:u sh -c "
				 "'sleep 0.1; i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done'");
	assert_int_equal(integer_at(result, "counts.0.value"), integer_at(result, "elapsed_ns"));
	assert_string_equal(string_at(result, "counts.0.backend"), "tool");
	assert_string_equal(string_at(result, "counts.1.unit"), "ns");
	assert_true(integer_at(result, "counts.1.value") > integer_at(result, "counts.2.value"));
	assert_in_range(integer_at(result, "counts.1.value") + integer_at(result, "counts.2.value"),
			integer_at(result, "counts.3.value") / 4,
			integer_at(result, "elapsed_ns") - 50000000);

	result = shell_json(0, JSON "-e duration_time,user_time -p $$ --duration 10ms");
	assert_true(integer_at(result, "counts.0.value") >= 10000000);
	assert_string_equal(string_at(result, "counts.1.state"), "not supported");
}
