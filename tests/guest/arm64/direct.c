// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading at EL0: for one thread, read-only, for as long as the session, and never SIGILL. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

#include "guest/guest.h"

static uint64_t user_access(void)
{
	uint64_t value = 0;

#ifdef __aarch64__
	__asm__ __volatile__("mrs %0, pmuserenr_el0" : "=r"(value));
#endif
	return value;
}

static void *read_as_stranger(void *reader)
{
	return !user_access() && pmuraw_read(reader) / MILLION == 2 ? reader : NULL;
}

TEST(owner, only_the_calling_thread_gets_access)
{
	struct counting counting = start_counting("instructions:u", THIS_THREAD);
	struct pmuraw_reader reader;
	pthread_t thread;
	void *result;
	pid_t child;

	assert_int_equal(user_access(), 0);
	end_counting(&counting);

	counting = start_counting("instructions:u", WITH_FLAGS(PMURAW_DIRECT));
	assert_ok(pmuraw_reader_init(&reader, counting.session, 0));
	assert_true(pmuraw_reader_is_direct(&reader));
	assert_int_equal(user_access(), 8);
	spin(MILLION);

	pthread_create(&thread, NULL, read_as_stranger, &reader);
	pthread_join(thread, &result);
	assert_non_null(result);
	child = fork();
	if (!child)
		_exit(!read_as_stranger(&reader));
	wait_for_success(child);

	child = start_neighbour();
	assert_int_equal(user_access(), 8);
	end_counting(&counting);
	assert_int_equal(user_access(), 0);
	stop_child(child);
}

TEST(owner, access_is_read_only)
{
	pid_t child = fork();
	int status;

	if (!child) {
		start_counting("instructions:u", WITH_FLAGS(PMURAW_DIRECT));
		signal(SIGILL, SIG_DFL);
#ifdef __aarch64__
		__asm__ __volatile__("msr pmevcntr0_el0, xzr");
#endif
		_exit(0);
	}
	waitpid(child, &status, 0);
	assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGILL);
}

/* The descriptor is kept open, so only the exec can end the access. */
TEST(owner, access_ends_at_exec)
{
	pid_t child = fork();

	if (!child) {
		start_counting("instructions:u", WITH_FLAGS(PMURAW_DIRECT));
		for (int fd = STDERR_FILENO + 1; fd < 16; fd++)
			fcntl(fd, F_SETFD, 0);
		execlp("sh", "sh", "-c", "exec guest nothing_grants_access >/dev/null 2>&1", NULL);
	}
	wait_for_success(child);
}

TEST(nothing_grants_access, to_this_program)
{
	assert_int_equal(user_access(), 0);
}

TEST(owner, a_direct_read_is_the_total)
{
	struct counting counting =
		start_counting("instructions:u,cycles:u,r8:u", WITH_FLAGS(PMURAW_DIRECT));
	pid_t neighbour = start_neighbour();

	for (size_t event = 0; event < 3; event++)
		assert_exact(&counting, event);

	assert_ok(pmuraw_session_stop(counting.session));
	usleep(10000);
	for (size_t event = 0; event < 3; event++) {
		struct pmuraw_reader reader;

		assert_ok(pmuraw_reader_init(&reader, counting.session, event));
		assert_true(pmuraw_reader_is_direct(&reader));
		assert_int_equal(pmuraw_read(&reader), total(&counting, event)->value);
	}
	stop_child(neighbour);
	end_counting(&counting);
}

/* Two threads read different counters without pause, and are switched at any instruction. */
static void *read_for_a_while(void *event)
{
	struct counting counting =
		start_counting("r0,instructions:u,r0", WITH_FLAGS(PMURAW_DIRECT));
	struct pmuraw_reader reader;
	uint64_t last = 0;
	bool sound = !pmuraw_reader_init(&reader, counting.session, *(size_t *)event);

	for (int i = 0; sound && i < 3000000; i++) {
		uint64_t now = pmuraw_read(&reader);

		sound = *(size_t *)event == 1 ? now > last : now == 0;
		last = now;
	}
	end_counting(&counting);
	return sound ? event : NULL;
}

TEST(owner, the_selector_survives_a_switch)
{
	size_t events[] = { 1, 2 };
	pthread_t thread;
	void *result;

	pthread_create(&thread, NULL, read_for_a_while, &events[0]);
	assert_non_null(read_for_a_while(&events[1]));
	pthread_join(thread, &result);
	assert_non_null(result);
}

TEST(shared, a_reader_makes_system_calls)
{
	struct counting counting = start_counting("instructions:u", WITH_FLAGS(PMURAW_DIRECT));
	struct pmuraw_reader reader;

	assert_ok(pmuraw_reader_init(&reader, counting.session, 0));
	assert_false(pmuraw_reader_is_direct(&reader));
	assert_int_equal(user_access(), 0);
	assert_exact(&counting, 0);
	end_counting(&counting);
}
