// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Usage: bench-fork SIDE...
 * Prints "NAME INSTRUCTIONS" for what four inherited events add to a fork, an exit and a wait.
 */
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/require.h"
#include "bench/watch.h"

#define TRIES 50
#define TURNS 6

static void fork_exit_and_wait(void)
{
	pid_t child = fork();

	if (!child)
		_exit(0);
	require(child > 0 && waitpid(child, NULL, 0) == child, "cannot fork");
}

/* A fork's time depends on the process's memory and descriptors, so another one holds the watch. */
static _Noreturn void time_forks_on_request(int channel)
{
	int64_t ns;

	while (read(channel, &ns, sizeof(ns)) == sizeof(ns)) {
		keep_one_cpu();
		ns = least_ns(fork_exit_and_wait, TRIES);
		require(write(channel, &ns, sizeof(ns)) == sizeof(ns), "cannot answer");
	}
	_exit(0);
}

static int64_t time_forks(int channel)
{
	int64_t ns = 0;

	require(write(channel, &ns, sizeof(ns)) == sizeof(ns) &&
			read(channel, &ns, sizeof(ns)) == sizeof(ns),
		"the forking process has gone");
	return ns;
}

/* What the kernel has in its caches changes the time too, so the two kinds of run take turns. */
static int64_t added_ns(struct watch *watch, const char *side, int channel)
{
	int64_t plain = INT64_MAX, watched = INT64_MAX, ns;

	for (int turn = 0; turn < TURNS; turn++) {
		ns = time_forks(channel);
		plain = ns < plain ? ns : plain;

		watch_begin(watch, side);
		ns = time_forks(channel);
		watched = ns < watched ? ns : watched;
		watch_end(watch, side);
	}
	return watched - plain;
}

int main(int argc, char **argv)
{
	pid_t forker;
	struct watch watch = {
		.threads = &forker, .nr_threads = 1, .nr_events = 4, .inherits = true
	};
	int ends[2];

	require(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends), "cannot make a socket");
	forker = fork();
	require(forker >= 0, "cannot fork");
	close(ends[!forker]);
	if (!forker)
		time_forks_on_request(ends[0]);

	for (int side = 1; side < argc; side++)
		printf("%s.fork %ld\n", argv[side], added_ns(&watch, argv[side], ends[1]));
	return 0;
}
