// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Reading at EL0 beside a live perf. With --icount-shift 4 an instruction takes 16 cycles, so that
 * interrupts come often enough to hit every instruction of a read.
 */
#include <elf.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>

#include "guest/arm64/shared-direct.h"

#define CYCLES_AN_INSTRUCTION 16
#define SILENT 0x00
#define MRS_PMUSERENR 0xd53b9e00
/* More than the instructions in user space from one read to the next, however they are made. */
#define LONGEST_STEP 200

/* An interrupt in mid-read adds the way to the system call, but not to two tries running. */
static uint64_t region(void (*work)(uint64_t), uint64_t rounds)
{
	uint64_t least = UINT64_MAX;

	for (int try = 0; try < 2; try++) {
		uint64_t before = pmuraw_read(&reader), count;

		work(rounds);
		count = pmuraw_read(&reader) - before;
		least = count < least ? count : least;
	}
	return least;
}

static void assert_counts(uint64_t per_instruction, uint64_t rounds)
{
	assert_int_equal(region(spin, 160 + rounds) - region(spin, 160),
			 2 * rounds * per_instruction);
}

/* The direct read comes first, since the system call would repair the snapshot. */
static void assert_reads_the_total(void)
{
	uint64_t direct = pmuraw_read(&reader);

	assert_in_range(pmuraw_session_value(counting.session, 0) - direct, 1, LONGEST_STEP);
}

static void read_in_steps(int reads, uint64_t longest)
{
	uint64_t last = pmuraw_read(&reader), now;

	for (int i = 0; i < reads; i++, last = now) {
		now = pmuraw_read(&reader);
		if (now - last > longest)
			fail_msg("a read went from %" PRIu64 " to %" PRIu64, last, now);
	}
}

static void read_in_small_steps(int reads)
{
	read_in_steps(reads, LONGEST_STEP);
}

static void read_once(uint64_t unused)
{
	(void)unused;
	pmuraw_read(&reader);
}

static void read_nothing(uint64_t unused)
{
	(void)unused;
}

TEST(direct_shared, reads_are_exact_on_both_kinds_of_counter)
{
	uint64_t stopped;

	start("instructions:u,cycles:u,cycles:u");
	assert_int_equal(total(&counting, 1)->counter, 31);
	assert_counts(1, MILLION);
	assert_reads_the_total();
	for (size_t event = 1; event < 3; event++) {
		assert_ok(pmuraw_reader_init(&reader, counting.session, event));
		assert_counts(CYCLES_AN_INSTRUCTION, MILLION);
	}

	assert_ok(pmuraw_session_stop(counting.session));
	stopped = total(&counting, 2)->value;
	assert_int_equal(pmuraw_read(&reader), stopped);
	assert_ok(pmuraw_session_start(counting.session));
	assert_counts(CYCLES_AN_INSTRUCTION, MILLION);
	assert_int_equal(total(&counting, 2)->state, 0);
	end();
}

TEST(direct_shared, a_read_does_not_enter_the_kernel)
{
	start("instructions:k");
	assert_int_equal(region(read_once, 0), 0);
	allow_user_access(false);
	assert_true(region(read_nothing, 0) > 500);
	end();
}

/* Release 0.3.0's pmuraw_read() would take any other counter for one that holds the total. */
TEST(direct_shared, a_released_program_makes_system_calls)
{
	start("instructions:u");
	assert_int_equal(reader.counter, PMURAW_NOT_DIRECT);
	end();
}

/* A pinned event pushes ours up, and the next has perf place them all anew. */
static void move_the_counter_back_and_forth(void)
{
	for (int i = 0; i < 4; i++) {
		int pinned = open_on_cpu(SILENT, true);

		spin(1000);
		assert_reads_the_total();
		assert_int_not_equal(total(&counting, 0)->counter, 0);
		close(pinned);

		pinned = open_on_cpu(CYCLES, true);
		spin(1000);
		assert_reads_the_total();
		assert_int_equal(total(&counting, 0)->counter, 0);
		close(pinned);
	}
	assert_counts(1, 100000);
	assert_int_equal(total(&counting, 0)->state, 0);
}

TEST(direct_shared, the_thread_itself_may_have_perf_move_the_counter)
{
	start("instructions:u");
	move_the_counter_back_and_forth();
	end();
}

TEST(direct_shared, one_sessions_system_call_does_not_vouch_for_the_others_old_counter)
{
	struct counting other;
	int pinned;

	start("instructions:u");
	other = start_counting("r0", WITH_FLAGS(PMURAW_DIRECT));
	pinned = open_on_cpu(SILENT, true);
	pmuraw_session_value(other.session, 0);
	spin(1000);
	assert_reads_the_total();
	close(pinned);

	end_counting(&other);
	assert_counts(1, 100000);
	end();
}

/* Perf moves the counter at each switch to or from the neighbour, after the module has run. */
TEST(direct_shared, a_neighbours_pinned_event_may_move_the_counter)
{
	struct perf_event_attr attr = { .config = SILENT, .pinned = 1 };
	pid_t neighbour = start_neighbour();
	int theirs[] = { open_event(attr, neighbour, -1), open_event(attr, neighbour, -1) };
	int own = open_event(attr, 0, -1);

	start("instructions:u");
	while (total(&counting, 0)->switches < 40)
		read_in_small_steps(10000);
	assert_int_equal(total(&counting, 0)->state, 0);
	stop_child(neighbour);
	end();
	close(own);
	close(theirs[0]);
	close(theirs[1]);
}

/* Perf's handler clears the access each time. */
TEST(direct_shared, reads_stay_direct_and_exact_while_perf_samples)
{
	int sampled = open_event(
		(struct perf_event_attr){ .config = CYCLES, .sample_period = 1000003 }, -1, 0);

	start("instructions:u");
	assert_counts(1, MILLION);
	read_in_small_steps(50000);
	end();
	close(sampled);
}

/* Perf's timer stops the PMU and clears the access, with no task switch. */
TEST(direct_shared, reads_are_exact_while_perf_multiplexes_the_threads_events)
{
	struct perf_event_attr attr = { .config = SILENT };
	int others[8];

	start("instructions:u");
	for (size_t i = 0; i < LENGTH(others); i++)
		others[i] = open_event(attr, 0, -1);
	assert_counts(1, MILLION);
	read_in_small_steps(50000);
	assert_int_equal(total(&counting, 0)->state, 0);
	end();
	for (size_t i = 0; i < LENGTH(others); i++)
		close(others[i]);
}

/* Here its timer moves ours too, and then takes it away. Each session meets that once. */
TEST(direct_shared, reads_are_sound_while_perf_multiplexes_the_cpus_events)
{
	for (int round = 0; round < 20; round++) {
		int others[6];

		start("instructions:u");
		for (size_t i = 0; i < LENGTH(others); i++)
			others[i] = open_on_cpu(SILENT, false);
		/* Without a counter a value stands still, and then gains what it had just missed. */
		while (!pmuraw_session_check_direct(counting.session))
			read_in_steps(1000 + round, UINT64_C(2) * LONGEST_STEP);
		assert_true(total(&counting, 0)->state & PMURAW_LOST);
		for (size_t i = 0; i < LENGTH(others); i++)
			close(others[i]);
		end();
	}
}

TEST(direct_shared, reads_never_go_back_when_perf_takes_the_counter)
{
	int pinned[6];
	uint64_t last;

	start("instructions:u");
	spin(10000);
	last = pmuraw_read(&reader);
	for (size_t i = 0; i < LENGTH(pinned); i++)
		pinned[i] = open_on_cpu(SILENT, true);
	assert_true(pmuraw_read(&reader) >= last);
	assert_int_equal(pmuraw_session_check_direct(counting.session), -EOPNOTSUPP);
	assert_string_equal(pmuraw_last_refusal()->id, "counter-lost");

	/* At this switch the module gives up on what the counter held. */
	usleep(1000);
	for (size_t i = 0; i < LENGTH(pinned); i++)
		close(pinned[i]);
	close(open_on_cpu(CYCLES, true));
	for (int i = 0; i < 2; i++)
		assert_true(pmuraw_read(&reader) >= last);
	assert_true(total(&counting, 0)->state & PMURAW_LOST);
	spin(MILLION);
	assert_counts(1, 100000);
	end();
}

TEST(direct_shared, the_sysctl_is_obeyed_while_the_session_runs)
{
	start("instructions:u");
	allow_user_access(false);
	assert_reads_the_total();
	assert_counts(1, MILLION);
	assert_int_equal(user_access(), 0);
	assert_int_equal(pmuraw_session_check_direct(counting.session), -EOPNOTSUPP);
	assert_string_equal(pmuraw_last_refusal()->id, "user-access-off");
	assert_string_equal(shell(0, "cat " USER_ACCESS_SYSCTL), "0\n");

	allow_user_access(true);
	assert_reads_the_total();
	assert_int_equal(user_access(), PMURAW_ARM64_SNAPSHOT_ACCESS);
	assert_ok(pmuraw_session_check_direct(counting.session));
	end();
}

TEST(direct_shared, another_task_may_turn_the_sysctl_off_in_mid_read)
{
	pid_t child;

	start("instructions:u");
	child = start_toggling_the_sysctl(0, 40);
	while (!has_ended(child))
		read_in_small_steps(2000);
	end();
}

static void *snapshot_page(void)
{
	const struct pmuraw_snapshot_reader *shared = (const void *)reader.base;

	return (char *)shared->snapshot - offsetof(struct pmuraw_user_page, snapshots);
}

static void turn_access_off_and_let_the_read_go_on(int signal)
{
	(void)signal;
	allow_user_access(false);
	mprotect(snapshot_page(), getpagesize(), PROT_READ);
}

/* The fault comes after the reader has read PMUSERENR_EL0, and without any interrupt. */
TEST(direct_shared, a_signal_handler_may_turn_the_sysctl_off_in_mid_read)
{
	struct sigaction action = { .sa_handler = turn_access_off_and_let_the_read_go_on }, before;

	sigaction(SIGSEGV, &action, &before);
	start("instructions:u");
	for (int i = 0; i < 5; i++) {
		allow_user_access(true);
		assert_reads_the_total();
		assert_int_equal(mprotect(snapshot_page(), getpagesize(), PROT_NONE), 0);
		assert_reads_the_total();
		assert_int_equal(user_access(), 0);
	}
	sigaction(SIGSEGV, &before, NULL);
	end();
}

static bool is_about_to_check_access(pid_t child)
{
	struct user_regs_struct regs;
	struct iovec room = { &regs, sizeof(regs) };

	assert_int_equal(ptrace(PTRACE_GETREGSET, child, NT_PRSTATUS, &room), 0);
	return (ptrace(PTRACE_PEEKTEXT, child, regs.pc, NULL) & 0xffffffe0) == MRS_PMUSERENR;
}

/* Should the thread get past its check, it loses access at that stop, with no interrupt. */
TEST(direct_shared, a_debugger_can_step_through_a_read)
{
	pid_t child = fork();
	int status, steps = 0;

	if (!child) {
		start("instructions:u");
		ptrace(PTRACE_TRACEME, 0, NULL, NULL);
		raise(SIGSTOP);
		pmuraw_read(&reader);
		raise(SIGSTOP);
		_exit(1);
	}
	waitpid(child, &status, 0);
	do {
		bool checks = is_about_to_check_access(child);

		assert_int_equal(ptrace(PTRACE_SINGLESTEP, child, NULL, NULL), 0);
		waitpid(child, &status, 0);
		if (checks)
			allow_user_access(false);
	} while (WSTOPSIG(status) == SIGTRAP && ++steps < 500);
	stop_child(child);
	assert_int_equal(WSTOPSIG(status), SIGSTOP);
	allow_user_access(false);
}

static void *read_without_access(void *unused)
{
	(void)unused;
	return !user_access() && pmuraw_read(&reader) / MILLION == 2 ? &reader : NULL;
}

TEST(direct_shared, no_other_task_gets_access_and_it_ends_with_the_session)
{
	pthread_t thread;
	void *result;
	pid_t child;

	start("instructions:u");
	spin(MILLION);
	pthread_create(&thread, NULL, read_without_access, NULL);
	pthread_join(thread, &result);
	assert_non_null(result);
	child = fork();
	if (!child)
		_exit(!read_without_access(NULL));
	wait_for_success(child);

	assert_int_equal(user_access(), PMURAW_ARM64_SNAPSHOT_ACCESS);
	end_counting(&counting);
	assert_int_equal(user_access(), 0);
	allow_user_access(false);
}

/* The descriptor is kept open, so only the exec can end the access. */
TEST(direct_shared, access_ends_at_exec)
{
	pid_t child = fork();

	if (!child) {
		start("instructions:u");
		for (int fd = STDERR_FILENO + 1; fd < 16; fd++)
			fcntl(fd, F_SETFD, 0);
		execlp("sh", "sh", "-c", "exec guest nothing_grants_access >/dev/null 2>&1", NULL);
	}
	wait_for_success(child);
	allow_user_access(false);
}

/* Nothing is in the way of the cycle counter, so the page's index stays as it is. */
static uint64_t read_as_perf_does(const volatile struct perf_event_mmap_page *page)
{
	uint64_t count, now;
	uint32_t lock;

	do {
		lock = page->lock;
		count = (uint64_t)page->offset;
		__asm__ __volatile__("isb\n\tmrs %0, pmccntr_el0" : "=r"(now) : : "memory");
	} while (page->lock != lock);
	return (uint32_t)(count + now);
}

static void assert_perf_reads_directly(const volatile struct perf_event_mmap_page *page)
{
	uint64_t before = read_as_perf_does(page);

	assert_int_equal(page->index, 32);
	spin(100000);
	assert_in_range((uint32_t)(read_as_perf_does(page) - before) / CYCLES_AN_INSTRUCTION,
			200000, 200000 + LONGEST_STEP);
}

/* Perf then leaves the thread its access, so a stale snapshot gives a wrong value and no fault. */
TEST(direct_shared, perfs_own_reader_works_in_the_same_thread)
{
	struct perf_event_attr attr = { .config = CYCLES,
					.config1 = 2 /* rdpmc */,
					.exclude_kernel = 1 };
	int fd = open_event(attr, 0, -1), pinned;
	struct perf_event_mmap_page *page;

	allow_user_access(true);
	page = mmap(NULL, sizeof(*page), PROT_READ, MAP_SHARED, fd, 0);
	assert_true(page != MAP_FAILED);
	start("instructions:u");
	assert_perf_reads_directly(page);

	pinned = open_on_cpu(SILENT, true);
	spin(1000);
	assert_reads_the_total();
	assert_counts(1, 100000);
	assert_perf_reads_directly(page);
	close(pinned);

	usleep(1000);
	assert_perf_reads_directly(page);
	assert_reads_the_total();
	assert_ok(pmuraw_session_stop(counting.session));
	end_counting(&counting);
	assert_perf_reads_directly(page);
	munmap(page, sizeof(*page));
	close(fd);
	allow_user_access(false);
}

/* Perf reloads a counter every 2^30 events. */
TEST(direct_shared_wrap, reads_are_exact_past_32_bits)
{
	start("cycles:u,cycles:u");
	for (size_t event = 0; event < 2; event++) {
		assert_ok(pmuraw_reader_init(&reader, counting.session, event));
		assert_counts(CYCLES_AN_INSTRUCTION, 150 * MILLION);
		assert_true(total(&counting, event)->interrupts >= 4);
		assert_int_equal(total(&counting, event)->state, 0);
	}
	end();
}
