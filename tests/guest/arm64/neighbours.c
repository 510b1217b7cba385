// SPDX-License-Identifier: GPL-2.0-or-later
/* What perf's users and KVM hold stays as it was. */
#include <linux/perf_event.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "guest/arm64/access.h"
#include "guest/common/netlink.h"
#include "guest/common/sampling.h"
#include "support/spinning-vm.h"

#define SIX_COUNTERS "r8:u,r8:u,r8:u,r8:u,r8:u,r8:u"

/* KVM has such an event for each counter of a guest. In its error state, read() gives 0. */
static int open_pinned_event(pid_t task)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr), .type = PERF_TYPE_RAW, .config = 8, .pinned = 1
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, task, -1, -1, 0);

	assert_true(fd >= 0);
	return fd;
}

static void assert_alive(int event)
{
	uint64_t count;

	assert_int_equal(read(event, &count, sizeof(count)), sizeof(count));
	assert_true(count > MILLION);
	close(event);
}

static unsigned int count_marked(struct counting *counting, unsigned int state)
{
	unsigned int marked = 0;

	for (size_t i = 0; i < pmuraw_events_count(counting->events); i++)
		marked += !!(total(counting, i)->state & state);
	return marked;
}

TEST(shared, a_pinned_event_that_wakes_gets_its_counter)
{
	pid_t neighbour = start_neighbour();
	struct counting counting;
	int event;

	kill(neighbour, SIGSTOP);
	waitpid(neighbour, NULL, WUNTRACED);
	event = open_pinned_event(neighbour);
	counting = start_counting(SIX_COUNTERS, on_cpus("0"));
	kill(neighbour, SIGCONT);
	usleep(50000);
	assert_alive(event);
	stop_child(neighbour);

	assert_int_not_equal(count_marked(&counting, PMURAW_LOST), 0);
	assert_int_equal(count_marked(&counting, PMURAW_DISTURBED), 0);
	end_counting(&counting);
}

/* The counter is taken and returned between two polls, which only perf's running time shows. */
TEST(shared, a_counter_that_perf_took_for_a_moment_is_marked)
{
	struct counting counting;
	int event;

	reload_module("poll_ms=100");
	counting = start_counting(SIX_COUNTERS, on_cpus("0"));
	event = open_pinned_event(0);
	spin(MILLION);
	assert_alive(event);
	spin(10 * MILLION);

	assert_int_not_equal(count_marked(&counting, PMURAW_LOST), 0);
	for (size_t i = 0; i < 6; i++)
		if (!(total(&counting, i)->state & PMURAW_LOST))
			assert_true(total(&counting, i)->value >= 22 * MILLION);
	end_counting(&counting);
	reload_module("");
}

/* The sampler is stopped and started while one of its events has no counter. */
TEST(shared, sampling_goes_on_when_perf_returns_a_counter)
{
	struct sampler_run run;
	int event;

	start_sampling(&run, SIX_COUNTERS, on_cpus("0"), SAMPLING(.period = 10 * MILLION));
	event = open_pinned_event(0);
	spin(10 * MILLION);
	assert_int_equal(count_held(0, PMURAW_HOLDER_SESSION), 5);
	assert_ok(pmuraw_sampler_stop(run.sampler) || pmuraw_sampler_start(run.sampler));
	assert_alive(event);
	assert_lost_events_sample_again(&run);
	end_sampling(&run);
}

/* Perf gives cycles the cycle counter, whatever the module would have chosen. */
TEST(shared, a_counter_that_units_leaves_out_is_given_back_to_perf)
{
	struct counting counting;

	reload_module("units=events");
	assert_int_equal(try_counting(&counting, "instructions,cycles", on_cpus("0")), -ENODEV);
	assert_contains(pmuraw_error(), "units=");
	end_counting(&counting);
	assert_int_equal(count_held(0, PMURAW_HOLDER_FREE), 6);
	reload_module("");
}

TEST(shared, a_pinned_event_that_fits_costs_nothing)
{
	pid_t neighbour = start_neighbour();
	int event = open_pinned_event(neighbour);
	struct counting counting = start_counting("r8:u,r8:u,r8:u,r8:u,r8:u", THIS_THREAD);

	for (size_t i = 0; i < 5; i++)
		assert_exact(&counting, i);
	assert_alive(event);
	stop_child(neighbour);
	end_counting(&counting);
}

static void assert_exact_beside(const char *perf_options)
{
	struct counting counting = start_counting("r8:u,r8:u,r8:u", THIS_THREAD);
	char command[256];
	pid_t perf;

	snprintf(command, sizeof(command), "exec perf stat -o /dev/null %s guest spin 100000000",
		 perf_options);
	perf = fork();
	if (!perf)
		execlp("sh", "sh", "-c", command, NULL);
	while (!waitpid(perf, NULL, WNOHANG))
		for (size_t i = 0; i < 3; i++)
			assert_exact(&counting, i);
	end_counting(&counting);
}

TEST(shared, counts_stay_exact_beside_perf_stat)
{
	assert_exact_beside("-e r8,r8,r8,r8,r8,r8,r8,r8");
	assert_exact_beside("-a -e r8,r8,r8,cycles");
}

static long guest_ticks(void)
{
	return strtol(shell(0, "awk '$1 == \"cpu\" { print $10 }' /proc/stat"), NULL, 10);
}

/* Setting a virtual CPU up takes long, and until then KVM holds nothing. */
static void wait_for_guest(void)
{
	long before = guest_ticks();

	for (int tries = 0; guest_ticks() < before + 5; tries++) {
		assert_true(tries < 600);
		usleep(100000);
	}
}

static pid_t start_vm_on(int cpu)
{
	pid_t child = fork();

	if (!child) {
		pin(cpu);
		_exit(run_spinning_vm(create_spinning_vm()));
	}
	wait_for_guest();
	return child;
}

/* The session begins while KVM has the register, and ends after it has put it back. */
TEST(kvm_host, a_session_leaves_no_access_behind)
{
	struct counting counting;
	pid_t vm = start_vm_on(0);

	pin(1);
	counting = start_counting("r11", on_cpus("0"));
	stop_child(vm);
	end_counting(&counting);
	pin(0);
	assert_int_equal(user_access(), 0);
	unpin();
}

/* Access that is missing for a moment shows as SIGILL only if the switch came in mid-read. */
TEST(kvm_host, a_reader_shares_its_cpu_with_a_guest)
{
	pid_t vm = start_vm_on(0);
	struct pmuraw_reader reader;
	struct counting counting;
	uint64_t last = 0;

	pin(0);
	counting = start_counting("r0,cycles:u", WITH_FLAGS(PMURAW_DIRECT));
	assert_ok(pmuraw_reader_init(&reader, counting.session, 1));
	while (total(&counting, 1)->switches < 200) {
		for (int i = 0; i < 100; i++) {
			uint64_t now = pmuraw_read(&reader);

			assert_true(now >= last);
			last = now;
		}
		assert_int_equal(user_access(), booted_mode() == PMURAW_MODE_OWNER ? 8 : 0);
	}
	end_counting(&counting);
	stop_child(vm);
	assert_int_equal(user_access(), 0);
	unpin();
}

/* KVM has put the guest's value there, and would neither expect ours nor restore it. */
TEST(kvm_host, mdcr_el2_is_not_written_on_a_cpu_that_runs_a_guest)
{
	struct pmuraw_op op = { .code = PMURAW_OP_WRITE,
				.reg = PMURAW_SYSREG(3, 4, 1, 1, 1),
				.value = 1 };
	pid_t vm = start_vm_on(0);
	struct pmuraw_machine *machine;
	int err = 0;

	assert_ok(pmuraw_machine_open(&machine));
	pin(1);
	/* The guest's thread may have given way to another for a moment. */
	for (int attempt = 0; attempt < 10 && !err; attempt++)
		err = pmuraw_sequence_run(machine, 0, 0, &op, 1, NULL);
	stop_child(vm);
	unpin();
	assert_string_equal(pmuraw_last_refusal()->id, pmuraw_machine_cpu(machine, 0)->hyp_kernel ?
							       "guest-running" :
							       "no-register");
	assert_int_not_equal(err, 0);
	pmuraw_machine_close(machine);
}

struct vcpu_reader {
	struct counting counting;
	uint64_t access_afterwards;
};

static void ignore(int signal)
{
	(void)signal;
}

static void *read_and_run_a_guest(void *argument)
{
	struct vcpu_reader *thread = argument;
	int vcpu = create_spinning_vm();
	sigset_t children;

	/* If the main thread has it blocked just then, the end of a shell would end the run. */
	sigemptyset(&children);
	sigaddset(&children, SIGCHLD);
	pthread_sigmask(SIG_BLOCK, &children, NULL);
	pin(0);
	thread->counting = start_counting("cycles", WITH_FLAGS(PMURAW_DIRECT));
	thread->access_afterwards = run_spinning_vm(vcpu) ? UINT64_MAX : user_access();
	return NULL;
}

TEST(kvm_host, user_access_ends_though_kvm_has_saved_the_register)
{
	struct vcpu_reader reader = { 0 };
	pthread_t thread;

	signal(SIGUSR1, ignore);
	pin(1);
	pthread_create(&thread, NULL, read_and_run_a_guest, &reader);
	wait_for_guest();
	end_counting(&reader.counting);
	pthread_kill(thread, SIGUSR1);
	pthread_join(thread, NULL);
	assert_int_equal(reader.access_afterwards, 0);
	unpin();
}

/* Before Linux 6.5, KVM restores the register as it was before the kernel cleared it. */
TEST(direct_shared_kvm, access_that_is_turned_off_during_a_guests_run_stays_off)
{
	struct vcpu_reader reader = { 0 };
	pthread_t thread;

	allow_user_access(true);
	signal(SIGUSR1, ignore);
	pin(1);
	pthread_create(&thread, NULL, read_and_run_a_guest, &reader);
	wait_for_guest();
	assert_ok(pmuraw_session_check_direct(reader.counting.session));
	allow_user_access(false);
	pthread_kill(thread, SIGUSR1);
	pthread_join(thread, NULL);
	assert_int_equal(reader.access_afterwards, 0);
	end_counting(&reader.counting);
	unpin();
}

/* With smt-core.dtso. In shared mode it is perf's choice, which it makes from Linux 6.19 on. */
TEST(smt, cycles_are_counted_as_perf_counts_them)
{
	struct counting counting = start_counting("cycles:u", THIS_THREAD);

	assert_int_equal(total(&counting, 0)->counter, 0);
	assert_exact(&counting, 0);
	end_counting(&counting);
}

TEST(smt_owner, the_cycle_counter_can_still_be_asked_for)
{
	struct counting counting = start_counting("cpu/event=0x11,counter=31/u", THIS_THREAD);

	assert_int_equal(total(&counting, 0)->counter, 31);
	end_counting(&counting);
}

TEST(smt_shared, the_cycle_counter_that_perf_withholds_is_not_taken_as_free)
{
	struct pmuraw_target target = { .backend = PMURAW_BACKEND_PERF };
	struct counting theirs = start_counting("r8", target), ours;

	assert_int_equal(try_counting(&ours, "cycles,r8,r8,r8,r8,r8", on_cpus("0")), -EBUSY);
	end_counting(&ours);
	assert_int_equal(total(&theirs, 0)->state, 0);
	end_counting(&theirs);
}

/* The other suites of that guest then meet perf's overflows as NMIs. */
TEST(pseudo_nmi, perfs_interrupt_is_a_pseudo_nmi)
{
	assert_contains(shell(0, "dmesg"), "using NMIs");
}
