// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading at EL0 beside a live perf, while another CPU runs at the same time. */
#include "guest/arm64/shared-direct.h"

/* Time is the host's here. The other counters count cycles, so a read of any of them shows. */
static void read_silence_until_the_end_of(pid_t child)
{
	while (!has_ended(child))
		for (int i = 0; i < 10000; i++)
			if (pmuraw_read(&reader))
				fail_msg("an event that never occurs was counted");
}

TEST(direct_shared_smp, another_cpu_may_turn_the_sysctl_off_in_mid_read)
{
	pin(0);
	start("r0");
	read_silence_until_the_end_of(start_toggling_the_sysctl(1, 200));
	end();
	unpin();
}

/* The first of the two events takes the cycle counter, and the second the one that ours had. */
TEST(direct_shared_smp, another_cpu_may_have_perf_move_the_counter_in_mid_read)
{
	pid_t child;

	pin(0);
	start("r0");
	child = fork();
	if (!child) {
		pin(1);
		for (int i = 0; i < 200; i++) {
			int first = open_on_cpu(CYCLES, true), second = open_on_cpu(CYCLES, true);

			close(first);
			close(second);
		}
		_exit(0);
	}
	read_silence_until_the_end_of(child);
	end();
	unpin();
}

TEST(direct_shared_smp, reads_follow_migrations_and_hotplug)
{
	char command[256];
	uint64_t before;
	pid_t child;

	start("cycles:u");
	snprintf(
		command, sizeof(command),
		"for i in 1 2 3; do for cpus in 2 1 2; do taskset -p $cpus %1$d; usleep 20000; done; "
		"echo 0 >%2$s; echo 1 >%2$s; done >/dev/null",
		getpid(), "/sys/devices/system/cpu/cpu1/online");
	child = fork();
	if (!child)
		execlp("sh", "sh", "-c", command, NULL);
	while (!has_ended(child)) {
		uint64_t last = pmuraw_session_value(counting.session, 0), now;

		for (int i = 0; i < 10000; i++, last = now) {
			now = pmuraw_read(&reader);
			assert_true(now >= last);
		}
		assert_true(pmuraw_session_value(counting.session, 0) >= last);
	}
	assert_true(total(&counting, 0)->migrations >= 6);

	pin(1);
	before = pmuraw_session_value(counting.session, 0);
	assert_int_equal(user_access(), PMURAW_ARM64_SNAPSHOT_ACCESS);
	spin(100000);
	assert_true(pmuraw_read(&reader) > before);
	end();
	unpin();
}
