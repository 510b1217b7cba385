/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A session that is read at EL0 beside a live perf, and the neighbours that disturb it. */
#ifndef PMURAW_GUEST_ARM64_SHARED_DIRECT_H
#define PMURAW_GUEST_ARM64_SHARED_DIRECT_H

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "guest/arm64/access.h"

#define CYCLES 0x11

static struct counting counting;
static struct pmuraw_reader reader;

static inline void start(const char *events)
{
	allow_user_access(true);
	counting = start_counting(events, WITH_FLAGS(PMURAW_DIRECT));
	assert_ok(pmuraw_reader_init(&reader, counting.session, 0));
	assert_true(pmuraw_reader_is_direct(&reader));
	assert_ok(pmuraw_session_check_direct(counting.session));
	/* The first call binds its symbols. */
	pmuraw_session_value(counting.session, 0);
}

static inline void end(void)
{
	end_counting(&counting);
	allow_user_access(false);
}

static inline int open_event(struct perf_event_attr attr, pid_t task, int cpu)
{
	int fd;

	attr.size = sizeof(attr);
	attr.type = PERF_TYPE_RAW;
	fd = (int)syscall(SYS_perf_event_open, &attr, task, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	assert_true(fd >= 0);
	return fd;
}

static inline int open_on_cpu(unsigned int event, bool pinned)
{
	return open_event((struct perf_event_attr){ .config = event, .pinned = pinned }, -1, 0);
}

static inline pid_t start_toggling_the_sysctl(int cpu, int times)
{
	pid_t child = fork();

	if (child)
		return child;
	pin(cpu);
	for (int i = 0; i < 2 * times; i++) {
		usleep(1000 + i);
		allow_user_access(i % 2);
	}
	_exit(0);
}

static inline bool has_ended(pid_t child)
{
	int status = 0;
	bool ended = waitpid(child, &status, WNOHANG);

	assert_int_equal(status, 0);
	return ended;
}

#endif /* PMURAW_GUEST_ARM64_SHARED_DIRECT_H */
