// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Sessions that are forked, passed on and killed, until standard input ends.
 * Only a session's creator may ever find that it can read counters directly.
 */
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "stress/stress.h"

#define MAX_LIFETIME_US 400000

enum ending { CLOSED, EXITED, EXECUTED, FORKED, PASSED, KILLED, NR_ENDINGS };

struct counts {
	unsigned long ended[NR_ENDINGS], refused, direct;
};

/* Shared among all the processes. */
static struct counts *counts;

#define COUNT(member) __atomic_fetch_add(&counts->member, 1, __ATOMIC_RELAXED)

struct fd_message {
	struct msghdr message;
	struct iovec vector;
	char byte;
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static struct msghdr *init_fd_message(struct fd_message *fd_message)
{
	*fd_message = (struct fd_message){
		.message = { .msg_iov = &fd_message->vector,
			     .msg_iovlen = 1,
			     .msg_control = fd_message->control,
			     .msg_controllen = sizeof(fd_message->control) },
		.vector = { &fd_message->byte, 1 },
	};
	return &fd_message->message;
}

static void send_descriptor(int socket, int fd)
{
	struct fd_message fd_message;
	struct cmsghdr *header = CMSG_FIRSTHDR(init_fd_message(&fd_message));

	*header = (struct cmsghdr){ CMSG_LEN(sizeof(fd)), SOL_SOCKET, SCM_RIGHTS };
	memcpy(CMSG_DATA(header), &fd, sizeof(fd));
	require(sendmsg(socket, &fd_message.message, 0) == 1);
}

static int receive_descriptor(int socket)
{
	struct fd_message fd_message;
	int fd = -1;

	if (recvmsg(socket, init_fd_message(&fd_message), MSG_DONTWAIT) == 1)
		memcpy(&fd, CMSG_DATA((struct cmsghdr *)fd_message.control), sizeof(fd));
	return fd;
}

/*
 * Works on some CPUs, which may be offline; totals never go back. CPU 0 is always among
 * them: when a task loses its last CPU, lockdep finds fault with Linux 6.12's own scheduler.
 */
static void use(int fd, bool is_creator)
{
	uint64_t reading[2] = { sizeof(reading) }, last = 0;
	unsigned long cpus = 1 | below(1 << NR_CPUS);

	sched_setaffinity(0, sizeof(cpus), (void *)&cpus);
	for (int round = 0; round < 4; round++) {
		if (one_in(4))
			ioctl(fd, one_in(2) ? PMURAW_IOC_START : PMURAW_IOC_STOP, 0);
		for (int i = 0; i < 1000 && !is_creator; i++)
			require_no_access("a task that got the session from another");
		require(ioctl(fd, PMURAW_IOC_READ, reading) >= 0 && reading[1] >= last);
		last = reading[1];
		sched_yield();
	}
}

static int start_session(void)
{
	struct request *request = new_request();
	int fd = open_device();

	require(fd >= 0);
	for (;;) {
		make_session(request);
		if (!ioctl(fd, PMURAW_IOC_CONFIGURE, request))
			break;
		COUNT(refused);
	}
	ioctl(fd, PMURAW_IOC_START, 0);
	if (direct_access())
		COUNT(direct);
	if (request->configure.ring_bytes && one_in(2))
		require(mmap(NULL, PAGE + request->configure.ring_bytes, PROT_READ, MAP_SHARED, fd,
			     PMURAW_MAP_RING(request->counters[0].cpu)) != MAP_FAILED);
	return fd;
}

static __attribute__((noreturn)) void run_child(enum ending ending, int socket)
{
	int fd = start_session();

	COUNT(ended[ending]);
	require(write(socket, "", 1) == 1);
	use(fd, true);
	if (ending == EXECUTED) {
		/* Without a mapping to show the exec, access lasts until the next task switch. */
		bool mapped = one_in(2) && mmap(NULL, PAGE, PROT_READ, MAP_SHARED, fd,
						PMURAW_MAP_USER_PAGE) != MAP_FAILED;

		fcntl(fd, F_SETFD, 0);
		execl("/proc/self/exe", "stress", "no-access", mapped ? "0" : "10000", NULL);
		require(!"exec");
	}
	if (ending == FORKED && !fork()) {
		use(fd, false);
		_exit(0);
	}
	if (ending == PASSED)
		send_descriptor(socket, fd);
	if (ending == KILLED)
		for (;;)
			use(fd, true);
	if (ending != EXITED) {
		close(fd);
		require_no_access(ending == CLOSED ? "a task that ended its session" :
						     "a task that handed its session on");
	}
	_exit(0);
}

static void reap_children(void)
{
	int status;

	while (wait(&status) > 0)
		require(!status || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
}

/* A descriptor that is left in the socket ends its session when that closes. */
static void run_one_session(void)
{
	enum ending ending = below(NR_ENDINGS);
	uint64_t stream = random_bits();
	struct pollfd started;
	int sockets[2], fd;
	pid_t child;
	char byte;

	require(!socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, sockets));
	child = fork();
	require(child >= 0);
	if (!child) {
		choose_stream(stream);
		run_child(ending, sockets[1]);
	}

	/* Some are killed while the session is being built, and those that never get one. */
	started = (struct pollfd){ sockets[0], POLLIN, 0 };
	if (poll(&started, 1, one_in(8) ? (int)below(50) : 5000) < 1 || ending == KILLED) {
		usleep(below(MAX_LIFETIME_US));
		kill(child, SIGKILL);
	}
	reap_children();

	recv(sockets[0], &byte, 1, MSG_DONTWAIT);
	fd = one_in(4) ? -1 : receive_descriptor(sockets[0]);
	if (fd >= 0) {
		use(fd, false);
		close(fd);
	}
	close(sockets[0]);
	close(sockets[1]);
	require_no_access("a task with no session");
}

static __attribute__((noreturn)) void supervise(unsigned int number)
{
	struct pollfd input = { STDIN_FILENO, 0, 0 };

	choose_stream(1 + number);
	require(!prctl(PR_SET_CHILD_SUBREAPER, 1));
	while (poll(&input, 1, 0) < 1)
		run_one_session();
	_exit(0);
}

void run_sessions(unsigned long unused)
{
	static const char *const names[] = { "closed", "left at exit", "kept over exec",
					     "forked", "passed on",    "killed" };

	(void)unused;
	probe_machine();
	counts = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	require(counts != MAP_FAILED);
	for (unsigned int number = 0; number < NR_WORKERS; number++)
		if (!fork())
			supervise(number);
	reap_children();
	require_nothing_held();

	printf("  %lu refused, %lu with direct access", counts->refused, counts->direct);
	for (enum ending ending = 0; ending < NR_ENDINGS; ending++)
		printf(", %lu %s", counts->ended[ending], names[ending]);
	putchar('\n');
	for (enum ending ending = 0; ending < NR_ENDINGS; ending++)
		require(counts->ended[ending]);
}
