// SPDX-License-Identifier: GPL-2.0-or-later
#include "watch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define TASK_POLL_NS (50 * NS_PER_MS)
#define GRACE_NS NS_PER_S

static sigset_t awaited, original_mask;

/* Signals stay blocked and are waited for, so none can slip in between a test and a sleep. */
static void block_signals(void)
{
	if (sigismember(&awaited, SIGCHLD))
		return;
	sigaddset(&awaited, SIGCHLD);
	sigaddset(&awaited, SIGINT);
	sigaddset(&awaited, SIGTERM);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &awaited, &original_mask);
}

/* If pmuraw gives up first, the pipe closes and the command is never run. */
static _Noreturn void become_command(char **command, int go, int report)
{
	char byte;
	int err;

	if (read(go, &byte, 1) != 1)
		_exit(STATUS_CANNOT);
	sigprocmask(SIG_SETMASK, &original_mask, NULL);
	execvp(command[0], command);

	err = errno;
	_exit(write(report, &err, sizeof(err)) < 0 ? STATUS_CANNOT : STATUS_USAGE);
}

void watch_prepare(struct watch *watch, const struct options *options)
{
	int go[2], report[2];

	*watch = (struct watch){ .options = options, .wake = -1 };
	block_signals();
	if (!options->command)
		return;

	if (pipe2(go, O_CLOEXEC) || pipe2(report, O_CLOEXEC))
		die(STATUS_CANNOT, "cannot make a pipe: %s; raise 'ulimit -n'", strerror(errno));
	watch->child = fork();
	if (watch->child < 0)
		die(STATUS_CANNOT, "cannot fork: %s; raise 'ulimit -u'", strerror(errno));
	if (!watch->child) {
		close(go[1]);
		become_command(options->command, go[0], report[1]);
	}

	close(go[0]);
	close(report[1]);
	watch->go = go[1];
	watch->report = report[0];
}

struct pmuraw_target watch_target(const struct watch *watch)
{
	return (struct pmuraw_target){
		.size = sizeof(struct pmuraw_target),
		.backend = watch->options->backend,
		.flags = PMURAW_INHERIT | PMURAW_ON_EXEC,
		.threads = &watch->child,
		.nr_threads = 1,
	};
}

void watch_start(struct watch *watch)
{
	int err = 0;

	watch->start_ns = now_ns();
	if (!watch->child)
		return;

	if (write(watch->go, "", 1) != 1 || read(watch->report, &err, sizeof(err)) < 0)
		err = errno;
	if (err)
		die(STATUS_USAGE, "cannot run '%s': %s; check its name and PATH",
		    watch->options->command[0], strerror(err));
	close(watch->go);
	close(watch->report);
}

static bool reap(struct watch *watch, int flags)
{
	int status;

	if (waitpid(watch->child, &status, flags) != watch->child)
		return false;
	watch->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	watch->child = 0;
	return true;
}

/* A zombie has ended, unless it is a process that still has threads. */
static bool is_running(pid_t pid, bool process)
{
	char *path = format("/proc/%d/status", pid), line[256];
	FILE *file = fopen(path, "re");
	bool running = false;

	free(path);
	if (!file)
		return !kill(pid, 0) || errno == EPERM;

	while (fgets(line, sizeof(line), file)) {
		running |= !strncmp(line, "State:\t", 7) && line[7] != 'Z';
		running |= process && !strncmp(line, "Threads:\t", 9) &&
			   strcmp(line + 9, "1\n") != 0;
	}
	fclose(file);
	return running;
}

static bool any_running(const struct pids *pids, bool processes)
{
	for (size_t i = 0; i < pids->count; i++)
		if (is_running(pids->items[i], processes))
			return true;
	return false;
}

static bool has_ended(struct watch *watch)
{
	const struct options *options = watch->options;

	if (watch->child)
		return reap(watch, WNOHANG);
	if (watch->interrupted || options->command)
		return true;
	return names_tasks(options) && !any_running(&options->processes, true) &&
	       !any_running(&options->threads, false);
}

static void take_signal(struct watch *watch, struct timespec timeout)
{
	siginfo_t info;
	int caught = sigtimedwait(&awaited, &info, &timeout);

	if (caught != SIGINT && caught != SIGTERM)
		return;
	watch->interrupted = true;
	/* The terminal has signalled the command already; a kill(1) has not. */
	if (watch->child && info.si_code == SI_USER)
		kill(watch->child, caught);
}

/* Leaves a signal pending. */
static bool becomes_readable(int fd, struct timespec timeout)
{
	static int signals = -1;
	struct pollfd polled[2] = { { .fd = fd, .events = POLLIN }, { .events = POLLIN } };

	if (signals < 0)
		signals = signalfd(-1, &awaited, SFD_CLOEXEC);
	if (signals < 0)
		die(STATUS_CANNOT, "cannot wait for signals: %s; raise 'ulimit -n'",
		    strerror(errno));
	polled[1].fd = signals;
	return ppoll(polled, ARRAY_SIZE(polled), &timeout, NULL) > 0 && polled[0].revents;
}

/* Returns whether the caller has something to attend to. */
static bool sleep_for(struct watch *watch, uint64_t ns)
{
	struct timespec timeout = { (time_t)(ns / NS_PER_S), (long)(ns % NS_PER_S) };
	bool readable;

	if (watch->wake < 0) {
		take_signal(watch, timeout);
		return false;
	}
	readable = becomes_readable(watch->wake, timeout);
	take_signal(watch, (struct timespec){ 0 });
	return readable || watch->interrupted;
}

static uint64_t earlier(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

bool watch_wait(struct watch *watch, uint64_t until_ns)
{
	const struct options *options = watch->options;
	uint64_t end_ns = options->duration_ns ? watch->start_ns + options->duration_ns : FOREVER;
	uint64_t longest = names_tasks(options) && !options->command ? TASK_POLL_NS :
								       3600 * NS_PER_S;

	while (!has_ended(watch)) {
		uint64_t now = now_ns();

		if (now >= end_ns || now >= until_ns)
			return now >= end_ns;
		if (sleep_for(watch, earlier(earlier(end_ns, until_ns) - now, longest)))
			return false;
	}
	return true;
}

/* Being stopped on time is not the command's failure, so its status is then 0. */
void watch_finish(struct watch *watch)
{
	uint64_t patience = now_ns() + GRACE_NS;

	if (!watch->child)
		return;

	kill(watch->child, SIGTERM);
	while (!reap(watch, WNOHANG) && now_ns() < patience)
		sleep_for(watch, TASK_POLL_NS);
	if (watch->child) {
		kill(watch->child, SIGKILL);
		reap(watch, 0);
	}
	watch->status = 0;
}

bool rewind_input(void)
{
	static off_t start = -1;
	struct stat input;

	if (fstat(STDIN_FILENO, &input))
		return true;
	if (!S_ISREG(input.st_mode))
		return !S_ISFIFO(input.st_mode);
	if (start < 0)
		start = lseek(STDIN_FILENO, 0, SEEK_CUR);
	return lseek(STDIN_FILENO, start, SEEK_SET) == start;
}
