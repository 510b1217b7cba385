// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Every way in which a task can be created. The module sees only task switches,
 * while perf is told of each fork and exec, so perf's count is the right one.
 */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#include "guest/guest.h"

#define CROWD 400

/* Two million instructions, so a family's count shows how many of its members ran this. */
static void work(void)
{
	spin(MILLION);
}

static void *work_in_thread(void *unused)
{
	work();
	return unused;
}

static void set_priority(pid_t task, int priority)
{
	struct sched_param parameter = { .sched_priority = priority };

	assert_int_equal(sched_setscheduler(task, priority ? SCHED_FIFO : SCHED_OTHER, &parameter),
			 0);
}

/* With a priority a task keeps its CPU until it exits, so its children start as orphans. */
static void keep_the_cpu(void)
{
	set_priority(0, 1);
}

static void leave_orphans(void)
{
	keep_the_cpu();
	for (int generation = 0; generation < 3; generation++)
		if (fork())
			_exit(0);
	work();
}

static void adopt_orphans(void)
{
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	if (!fork())
		leave_orphans();
	while (wait(NULL) > 0)
		continue;
}

static void vfork_and_exec(void)
{
	for (int i = 0; i < 2; i++) {
		if (!vfork()) { /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
			execlp("guest", "guest", "spin", "1000000", NULL);
			_exit(127);
		}
	}
}

static void make_a_sibling(void)
{
	if (!syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0))
		work();
}

static void *exec_in_thread(void *unused)
{
	execlp("guest", "guest", "family", "1000000", NULL);
	return unused;
}

static void exec_from_a_thread(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, exec_in_thread, NULL);
	pause();
}

static void *start_a_thread(void *unused)
{
	pthread_t thread;

	usleep(10000);
	pthread_create(&thread, NULL, work_in_thread, NULL);
	pthread_join(thread, NULL);
	_exit(unused != NULL);
}

static void outlive_the_leader(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, start_a_thread, NULL);
	syscall(SYS_exit, 0);
}

/* They all start before anything else may run, and none ends before the last has started. */
static void leave_a_crowd(void)
{
	keep_the_cpu();
	for (int i = 0; i < CROWD; i++) {
		if (!fork()) {
			sched_yield();
			spin(MILLION / CROWD);
			_exit(0);
		}
	}
}

static void start_a_crowd(void)
{
	leave_a_crowd();
	while (wait(NULL) > 0)
		continue;
}

static const struct family {
	const char *name;
	void (*run)(void);
	uint64_t tasks, workers;
} families[] = {
	{ "orphans", leave_orphans, 4, 1 },
	{ "adopted", adopt_orphans, 5, 1 },
	{ "vfork", vfork_and_exec, 3, 2 },
	{ "sibling", make_a_sibling, 2, 1 },
	{ "thread-exec", exec_from_a_thread, 1 + FAMILY_SIZE, FAMILY_SIZE },
	{ "dead-leader", outlive_the_leader, 3, 1 },
	{ "crowd", start_a_crowd, 1 + CROWD, 1 },
	{ "orphaned-crowd", leave_a_crowd, 0, 0 },
};

/* The tests start this program again, as the exec that counting waits for. */
__attribute__((constructor)) static void become_family(void)
{
	const char *name = getenv("FAMILY");

	for (size_t i = 0; name && i < LENGTH(families); i++) {
		if (!strcmp(name, families[i].name)) {
			unsetenv("FAMILY");
			families[i].run();
			_exit(0);
		}
	}
}

struct sides {
	struct counting raw, perf;
};

static bool has_perf_side(void)
{
	return booted_mode() == PMURAW_MODE_SHARED && !arch.has_exclusive_events;
}

static struct sides follow(const pid_t *thread, unsigned int flags)
{
	struct pmuraw_target target = { .flags = flags, .threads = thread, .nr_threads = 1 };
	struct sides sides = { .raw = start_counting("instructions:u", target) };

	target.backend = PMURAW_BACKEND_PERF;
	if (has_perf_side())
		sides.perf = start_counting("instructions:u", target);
	return sides;
}

static void end_sides(struct sides *sides)
{
	if (has_perf_side())
		end_counting(&sides->perf);
	end_counting(&sides->raw);
}

/* With several CPUs, QEMU's counters also count what the others run. */
static void assert_followed(struct sides *sides, const struct family *family)
{
	const struct pmuraw_count *raw = total(&sides->raw, 0);
	uint64_t workers = raw->value / (2 * MILLION);

	if (raw->tasks != family->tasks || raw->state & PMURAW_INEXACT ||
	    (sysconf(_SC_NPROCESSORS_ONLN) == 1 && workers != family->workers))
		fail_msg("%s: expected %d tasks, of which %d work; counted %d and %d, in state %#x",
			 family->name, (int)family->tasks, (int)family->workers, (int)raw->tasks,
			 (int)workers, raw->state);
	if (has_perf_side())
		assert_int_equal(raw->value, total(&sides->perf, 0)->value);
	end_sides(sides);
}

/*
 * A rival forks in the same way at the same time. Before Linux 5.15 nothing shows which of two
 * running tasks made a new one. The module must then leave that task out, and mark the count.
 */
static void assert_followed_beside_rival(struct sides *sides, const struct family *family)
{
	const struct pmuraw_count *raw = total(&sides->raw, 0);
	struct utsname kernel;

	uname(&kernel);
	if (!(raw->state & PMURAW_TASK_LOST) || sysconf(_SC_NPROCESSORS_ONLN) == 1 ||
	    strverscmp(kernel.release, "5.15") >= 0) {
		assert_followed(sides, family);
		return;
	}
	assert_in_range(raw->tasks, 1, family->tasks);
	end_sides(sides);
}

/* The pipe ends when the last of the family does. Neither the work nor the failed exec counts. */
static struct sides follow_family(const struct family *family, bool holds_descriptor)
{
	struct sides sides;
	int ends[2];
	pid_t child;
	char byte;

	assert_int_equal(pipe(ends), 0);
	child = fork();
	if (!child) {
		if (holds_descriptor)
			open("/dev/pmuraw", O_RDONLY | O_CLOEXEC);
		setenv("FAMILY", family->name, 1);
		raise(SIGSTOP);
		execl("/no/such/program", "guest", NULL);
		work();
		execlp("guest", "guest", NULL);
	}
	close(ends[1]);
	waitpid(child, NULL, WUNTRACED);
	sides = follow(&child, PMURAW_INHERIT | PMURAW_ON_EXEC);
	kill(child, SIGCONT);
	assert_int_equal(read(ends[0], &byte, 1), 0);
	close(ends[0]);
	wait_for_success(child);
	if (family->run == make_a_sibling)
		wait(NULL);
	return sides;
}

static void check_family(const struct family *family, bool holds_descriptor)
{
	struct sides sides = follow_family(family, holds_descriptor);

	assert_followed(&sides, family);
}

TEST(following, every_family_is_counted_from_its_exec)
{
	for (size_t i = 0; families[i].tasks; i++)
		check_family(&families[i], true);
}

/*
 * The module finds an orphan's parent from the time slice in which it was forked. It keeps
 * only so many, and the last of this crowd may first run after theirs has been dropped.
 */
TEST(following, orphans_that_cannot_be_traced_mark_the_count)
{
	const struct pmuraw_count *count;
	struct sides sides;

	pin(0);
	sides = follow_family(&families[LENGTH(families) - 1], true);
	count = total(&sides.raw, 0);
	assert_int_equal(count->state & PMURAW_INEXACT,
			 count->tasks == 1 + CROWD ? 0 : PMURAW_TASK_LOST);
	end_counting(&sides.raw);
	unpin();
}

TEST(following, an_exec_that_closes_no_descriptor_is_seen_in_time)
{
	for (size_t i = 0; i < 4; i++)
		check_family(&families[i], false);
}

/* A session that is never started follows its tasks all the same, and needs no counter. */
static struct counting only_follow(const pid_t *thread)
{
	struct pmuraw_target target = { .flags = PMURAW_INHERIT | PMURAW_YIELD,
					.threads = thread,
					.nr_threads = 1 };
	struct counting counting;

	assert_ok(try_counting(&counting, "instructions:u", target));
	return counting;
}

static void end_following(struct counting *counting, uint64_t tasks)
{
	const struct pmuraw_count *count = total(counting, 0);

	assert_int_equal(count->tasks, tasks);
	assert_false(count->state & PMURAW_TASK_LOST);
	end_counting(counting);
}

/* Sessions share the table of tasks, and the history of time slices that the first has begun. */
TEST(following, each_session_has_its_own_tasks_while_others_come_and_go)
{
	struct counting first, stranger, ancestor;
	pid_t self = gettid(), sleeper = fork();

	if (!sleeper)
		_exit(pause());
	first = only_follow(&self);
	stranger = only_follow(&sleeper);
	ancestor = only_follow(&self);

	check_family(&families[0], true);
	end_following(&first, 1 + families[0].tasks);
	check_family(&families[0], true);
	end_following(&ancestor, 1 + 2 * families[0].tasks);
	end_following(&stranger, 1);
	stop_child(sleeper);
}

static void reap_a_slower_child(void)
{
	pid_t child = fork();

	if (!child) {
		set_priority(0, 1);
		_exit(0);
	}
	wait_for_success(child);
}

/*
 * A kernel that preempts lets the grandchild be reaped before its last instruction. It is kept
 * from that until RCU has freed its parent, at which it still points. KASAN sees any use of that.
 */
TEST(following, a_reaped_task_may_run_after_its_parent_is_freed)
{
	pid_t rcu = (pid_t)strtol(shell(0, "pidof rcu_preempt rcu_sched"), NULL, 10);
	pid_t self = gettid(), child;
	struct counting counting;

	pin(0);
	counting = only_follow(&self);
	set_priority(rcu, 3);
	set_priority(0, 2);
	child = fork();
	if (!child) {
		reap_a_slower_child();
		_exit(0);
	}
	wait_for_success(child);
	spin(50 * MILLION);
	set_priority(0, 0);
	set_priority(rcu, 0);
	usleep(10000);
	end_following(&counting, 3);
	unpin();
}

/* The same program, as many execs deep, whose orphans go to the same parent. */
static _Noreturn void keep_leaving_orphans(void)
{
	setenv("FAMILY", "orphans", 1);
	for (;;) {
		if (!fork())
			execlp("guest", "guest", NULL);
		wait(NULL);
		usleep(3000);
	}
}

TEST(following, the_orphans_of_an_identical_neighbour_are_left_out)
{
	pid_t twin = fork();

	if (!twin)
		keep_leaving_orphans();
	for (int i = 0; i < 10; i++) {
		struct sides sides = follow_family(&families[0], true);

		assert_followed_beside_rival(&sides, &families[0]);
	}
	stop_child(twin);
}

struct parent_thread {
	pthread_barrier_t start;
	pid_t tid;
};

static void start_children_and_threads(void)
{
	pthread_t thread;
	pid_t child;

	for (int i = 0; i < 3; i++) {
		pthread_create(&thread, NULL, work_in_thread, NULL);
		child = fork();
		if (!child) {
			work();
			_exit(0);
		}
		pthread_join(thread, NULL);
		waitpid(child, NULL, 0);
	}
}

static void *run_parent_thread(void *argument)
{
	struct parent_thread *parent_thread = argument;

	parent_thread->tid = gettid();
	pthread_barrier_wait(&parent_thread->start);
	pthread_barrier_wait(&parent_thread->start);
	start_children_and_threads();
	return NULL;
}

TEST(following, only_the_followed_threads_own_children_inherit)
{
	struct parent_thread parent_thread;
	struct sides sides;
	pthread_t thread;

	pthread_barrier_init(&parent_thread.start, NULL, 2);
	pthread_create(&thread, NULL, run_parent_thread, &parent_thread);
	pthread_barrier_wait(&parent_thread.start);
	usleep(10000);
	sides = follow(&parent_thread.tid, PMURAW_INHERIT);
	pthread_barrier_wait(&parent_thread.start);
	start_children_and_threads();
	pthread_join(thread, NULL);
	assert_followed_beside_rival(&sides, &(struct family){ "one thread", NULL, 7, 6 });
}
