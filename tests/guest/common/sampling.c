// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Overflow samples, from the ring to the library's iterator. Most sample cycles, as
 * QEMU's other counters overflow late.
 */
#include <fcntl.h>
#include <linux/capability.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "guest/common/sampling.h"
#include "uapi/pmuraw.h"

#define ONE_PAGE 4096

int try_sampling(struct sampler_run *run, const char *events, struct pmuraw_target target,
		 struct pmuraw_sampling sampling)
{
	*run = (struct sampler_run){ 0 };
	target.size = sizeof(target);
	target.backend = target.backend ? target.backend : PMURAW_BACKEND_RAW;
	sampling.size = sizeof(sampling);

	assert_ok(pmuraw_machine_open(&run->machine));
	assert_ok(pmuraw_events_new(run->machine, &run->events));
	assert_ok(pmuraw_events_parse(run->events, events));
	return pmuraw_sampler_open(pmuraw_events_array(run->events),
				   pmuraw_events_count(run->events), &target, &sampling,
				   &run->sampler);
}

void start_sampling(struct sampler_run *run, const char *events, struct pmuraw_target target,
		    struct pmuraw_sampling sampling)
{
	assert_ok(try_sampling(run, events, target, sampling) ||
		  pmuraw_sampler_start(run->sampler));
	run->first = pmuraw_sampler_event(run->sampler, 0);
}

static void drain(struct sampler_run *run)
{
	const struct pmuraw_record *record;
	int found;

	while ((found = pmuraw_sampler_next(run->sampler, &record)) > 0) {
		run->kinds[record->kind]++;
		if (record->kind != PMURAW_RECORD_SAMPLE)
			continue;
		run->in_spin += is_in_spin(record->pc) && record->level == PMURAW_LEVEL_USER;
		run->of_others += record->pid != getpid() || record->tid != gettid();
		run->periods += record->period;
		run->on_cpu[record->cpu]++;
	}
	assert_int_equal(found, 0);
}

void finish_sampling(struct sampler_run *run)
{
	assert_ok(pmuraw_sampler_stop(run->sampler));
	drain(run);
	assert_int_equal(run->first->delivered + run->first->lost, run->first->taken);
}

void end_sampling(struct sampler_run *run)
{
	pmuraw_sampler_close(run->sampler);
	pmuraw_events_free(run->events);
	pmuraw_machine_close(run->machine);
}

void assert_lost_events_sample_again(struct sampler_run *run)
{
	size_t lost = 0;

	spin(30 * MILLION);
	finish_sampling(run);
	for (size_t i = 0; i < pmuraw_events_count(run->events); i++) {
		const struct pmuraw_sampled *sampled = pmuraw_sampler_event(run->sampler, i);

		lost += !!(sampled->state & PMURAW_LOST);
		assert_in_range(sampled->taken, sampled->state & PMURAW_LOST ? 4 : 7, 8);
	}
	assert_int_not_equal(lost, 0);
}

void assert_400_samples(struct pmuraw_target target)
{
	pid_t neighbour = start_neighbour();
	struct sampler_run run;

	hold_perfs_max_rate();
	start_sampling(&run, "cycles:u", target, SAMPLING(.period = PERIOD));
	spin(20 * MILLION);
	finish_sampling(&run);
	stop_child(neighbour);

	assert_int_equal(run.first->taken, 400);
	assert_int_equal(run.in_spin, 400);
	assert_int_equal(run.of_others, 0);
	assert_int_equal(run.periods, 40 * MILLION);
	assert_int_equal(run.first->state & ~PMURAW_SIMULATED, 0);
	end_sampling(&run);
}

TEST(sample, forty_million_cycles_give_400_samples_beside_a_neighbour)
{
	assert_400_samples(THIS_THREAD);
}

TEST(sample_shared, forty_million_cycles_give_400_samples_through_perf)
{
	assert_400_samples(THROUGH_PERF);
}

TWIN_TEST(sample, events_have_periods_of_their_own_and_counting_goes_on)
{
	struct counting counting;
	struct sampler_run run;

	require_feature("perf_event", has_perf_event());
	hold_perfs_max_rate();
	counting = start_counting("instructions:u", THIS_THREAD);
	start_sampling(&run,
		       "cycles:u,instructions/period=10000000/u,software/config=0,period=1000000/",
		       THIS_THREAD, SAMPLING(.period = PERIOD));
	assert_exact(&counting, 0);
	spin(20 * MILLION);
	finish_sampling(&run);
	assert_int_equal(run.first->delivered, 500);
	assert_int_equal(pmuraw_sampler_event(run.sampler, 2)->backend, PMURAW_BACKEND_PERF);
	assert_true(pmuraw_sampler_event(run.sampler, 2)->delivered >= 50);
	/* QEMU holds the last overflow of an event counter back until the next exception. */
	assert_in_range(pmuraw_sampler_event(run.sampler, 1)->delivered, 4, 5);
	end_sampling(&run);
	end_counting(&counting);
}

static void assert_losses_are_counted(struct pmuraw_target target)
{
	struct sampler_run run;

	hold_perfs_max_rate();
	start_sampling(&run, "cycles:u", target,
		       SAMPLING(.period = PERIOD, .ring_bytes = ONE_PAGE));
	for (int i = 0; i < 4; i++) {
		drain(&run);
		spin(10 * MILLION);
	}
	finish_sampling(&run);
	assert_int_equal(run.first->taken, 800);
	assert_true(run.first->delivered > 200 && run.first->lost > 400);
	assert_int_equal(run.kinds[PMURAW_RECORD_LOST], 4);
	end_sampling(&run);
}

TEST(sample, every_sample_that_a_stalled_reader_loses_is_counted)
{
	assert_losses_are_counted(THIS_THREAD);
}

TEST(sample_shared, a_ring_of_perfs_that_ends_full_is_marked)
{
	struct sampler_run run;

	hold_perfs_max_rate();
	start_sampling(&run, "cycles:u", THROUGH_PERF,
		       SAMPLING(.period = PERIOD, .ring_bytes = ONE_PAGE));
	spin(10 * MILLION);
	finish_sampling(&run);
	assert_true(run.first->delivered < 100);
	assert_int_equal(run.first->state & PMURAW_GAP, run.first->lost ? 0 : PMURAW_GAP);
	end_sampling(&run);
}

/* Before Linux 6.0, perf does not tell of the samples lost after the last record. */
TEST(sample_shared_lost, every_sample_that_perfs_full_ring_loses_is_counted)
{
	assert_losses_are_counted(THROUGH_PERF);
}

TEST(sample, the_watermark_ends_a_wait)
{
	struct sampler_run run;
	struct pollfd wait = { .events = POLLIN };

	hold_perfs_max_rate();
	start_sampling(&run, "cycles:u", THIS_THREAD,
		       SAMPLING(.period = PERIOD,
				.watermark = 100 * sizeof(struct pmuraw_ring_sample)));
	wait.fd = pmuraw_sampler_fd(run.sampler);
	spin(4900000);
	assert_int_equal(poll(&wait, 1, 10), 0);
	spin(100000);
	assert_int_equal(poll(&wait, 1, 10), 1);
	drain(&run);
	assert_int_equal(poll(&wait, 1, 10), 0);
	end_sampling(&run);
}

TEST(sample, a_period_of_one_is_throttled)
{
	static const char *const events[] = { "cycles", "cycles:u", "cycles,instructions,cycles" };

	require_rapid_overflows();
	for (size_t i = 0; i < (arch.has_exclusive_events ? 2 : LENGTH(events)); i++) {
		struct sampler_run run;

		start_sampling(&run, events[i], on_cpus("0"), SAMPLING(.period = 1));
		spin(20 * MILLION);
		finish_sampling(&run);
		assert_int_equal(run.first->state & ~PMURAW_SIMULATED, PMURAW_THROTTLED);
		assert_true(run.first->throttles >= 2 && run.kinds[PMURAW_RECORD_UNTHROTTLE] >= 1);
		assert_true(run.first->taken < 1000);
		end_sampling(&run);
	}
}

TEST(sample, the_period_adapts_to_a_frequency)
{
	struct sampler_run run;
	uint64_t ns;

	hold_perfs_max_rate();
	start_sampling(&run, "cycles:u", THIS_THREAD, SAMPLING(.frequency = 2000));
	spin(50 * MILLION);
	drain(&run);
	run.in_spin = 0;
	usleep(100000);
	ns = thread_ns();
	spin(50 * MILLION);
	ns = thread_ns() - ns;
	finish_sampling(&run);
	/* The frequency is by the task's time, which has the kernel's interrupts in it. */
	assert_in_range(run.in_spin, 198, ns / (MILLION / 2) + 2);
	assert_in_range(run.periods, 199 * MILLION, 201 * MILLION);
	end_sampling(&run);
}

static __attribute__((noinline)) void call_deeply(int depth, uint64_t *caller)
{
	*caller = (uintptr_t)__builtin_return_address(0);
	/* A call with some depth: Linux 4.14 enters a short one straight from assembly. */
	for (int i = 0; !depth && i < 5000; i++)
		assert_int_equal(access("/bin/sh", F_OK), 0);
	if (depth)
		call_deeply(depth - 1, caller);
	__asm__ __volatile__("" : : : "memory");
}

static void assert_chains(struct pmuraw_target target, int depth, size_t least_user)
{
	const struct pmuraw_record *record;
	size_t whole = 0, in_kernel = 0;
	uint64_t caller;
	struct sampler_run run;

	start_sampling(&run, "cycles:k", target,
		       SAMPLING(.period = 2 * PERIOD + 3, .flags = PMURAW_SAMPLE_CHAINS));
	call_deeply(depth, &caller);
	assert_ok(pmuraw_sampler_stop(run.sampler));

	while (pmuraw_sampler_next(run.sampler, &record) > 0) {
		assert_true(record->nr_user <= PMURAW_MAX_CHAIN);
		for (size_t i = 0; i < record->nr_kernel; i++)
			assert_int_equal(record->kernel_chain[i] >> 48, 0xffff);
		in_kernel += record->level == PMURAW_LEVEL_KERNEL;
		whole += record->nr_kernel > 2 && record->kernel_chain[0] == record->pc &&
			 record->nr_user >= least_user && record->user_chain[1] == caller &&
			 record->user_chain[least_user - 1] == caller;
	}
	/* While the kernel has interrupts off, an overflow has to wait for user space. */
	assert_true(in_kernel > 5);
	assert_in_range(whole, in_kernel * 3 / 4, in_kernel);
	end_sampling(&run);
}

TEST(sample, chains_reach_from_the_kernel_into_user_space)
{
	assert_chains(THIS_THREAD, 10, 10);
	assert_chains(THIS_THREAD, 500, PMURAW_MAX_CHAIN);
}

TEST(sample_shared, chains_through_perf_reach_into_user_space)
{
	assert_chains(THROUGH_PERF, 10, 10);
}

TEST(sample, the_kernel_trusts_nothing_in_the_ring)
{
	struct pmuraw_ioc_counter counter = { .flags = PMURAW_CF_USER | PMURAW_CF_USER_CHAIN,
					      .config = arch.cycles.number,
					      .period = 4 * PERIOD };
	struct pmuraw_ioc_configure config = { .size = sizeof(config),
					       .nr_events = 1,
					       .nr_counters = 1,
					       .counter_size = sizeof(counter),
					       .counters = (uintptr_t)&counter,
					       .ring_bytes = ONE_PAGE };
	struct pmuraw_ioc_count count;
	struct pmuraw_ioc_status status = { .size = sizeof(status),
					    .nr_counts = 1,
					    .count_size = sizeof(count),
					    .counts = (uintptr_t)&count };
	int fd = open("/dev/pmuraw", O_RDWR);
	struct pmuraw_ring_page *page;
	unsigned int seed = 1;

	hold_perfs_max_rate();
	assert_int_equal(ioctl(fd, PMURAW_IOC_CONFIGURE, &config) || ioctl(fd, PMURAW_IOC_START, 0),
			 0);
	assert_true(mmap(NULL, ONE_PAGE, PROT_READ, MAP_SHARED, fd, PMURAW_MAP_RING(0)) ==
		    MAP_FAILED);
	assert_true(mmap(NULL, ONE_PAGE, PROT_READ, MAP_SHARED, fd, PMURAW_MAP_AUX(0)) ==
		    MAP_FAILED);
	assert_true(mmap(NULL, 2 * ONE_PAGE, PROT_READ, MAP_SHARED, fd, PMURAW_MAP_RING(9)) ==
		    MAP_FAILED);
	page = mmap(NULL, 2 * ONE_PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, PMURAW_MAP_RING(0));
	assert_true(page != MAP_FAILED);

	for (int i = 0; i < 500; i++) {
		uint64_t head = page->head;

		memset(page, rand_r(&seed), 2 * ONE_PAGE);
		page->head = head;
		page->tail = head + (uint64_t)(rand_r(&seed) % (4 * ONE_PAGE) - 2 * ONE_PAGE);
		spin(counter.period / 2);
	}
	assert_int_equal(ioctl(fd, PMURAW_IOC_STATUS, &status), 0);
	assert_true(count.taken >= 500 && count.lost > 100 && count.lost < count.taken - 50);
	munmap(page, 2 * ONE_PAGE);
	close(fd);
}

TEST(sample, memory_is_bounded_and_charged)
{
	struct sampler_run run, more;
	pid_t child;

	assert_int_equal(try_sampling(&run, "cycles", THIS_THREAD,
				      SAMPLING(.ring_bytes = 3 * ONE_PAGE)),
			 -EINVAL);
	end_sampling(&run);
	assert_int_equal(try_sampling(&run, "cycles", THIS_THREAD,
				      SAMPLING(.ring_bytes = PMURAW_MAX_BUFFER_BYTES)),
			 -ENOMEM);
	assert_contains(pmuraw_error(), "quarter of the memory");
	end_sampling(&run);

	child = fork();
	if (!child) {
		setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ 768 << 10, 768 << 10 });
		keep_only_capability(CAP_PERFMON);
		if (try_sampling(&run, "cycles", THIS_THREAD, SAMPLING(0)) ||
		    try_sampling(&more, "cycles", THIS_THREAD, SAMPLING(0)) != -EPERM)
			_exit(1);
		end_sampling(&run);
		_exit(try_sampling(&more, "cycles", THIS_THREAD, SAMPLING(0)) != 0);
	}
	wait_for_success(child);
}

TEST(sample, a_killed_sampler_leaves_nothing_behind)
{
	pid_t child = fork();
	struct sampler_run run;

	if (!child) {
		start_sampling(&run, "cycles,instructions", on_cpus("0"),
			       SAMPLING(.period = 30000, .flags = PMURAW_SAMPLE_CHAINS));
		spin(UINT64_MAX);
	}
	usleep(50000);
	assert_int_equal(json_array_size(at(shell_json(0, "pmuraw info --json"), "cpus.0.busy")),
			 2 + watchdog_runs());
	stop_child(child);
	assert_int_equal(json_array_size(at(shell_json(0, "pmuraw info --json"), "cpus.0.busy")),
			 watchdog_runs());
	assert_400_samples(THIS_THREAD);
}

/*
 * A full ring makes a sample quick to write, while the way in and out of the interrupt stays
 * slow. In shared mode perf would lower its rate for good, and so spoil the other tests.
 */
TEST(sample_smp_owner, a_storm_on_every_cpu_leaves_time_for_work)
{
	struct sampler_run run;

	start_sampling(&run, "cycles", on_cpus("0-3"),
		       SAMPLING(.period = 256, .ring_bytes = ONE_PAGE));
	spin(5 * MILLION);
	finish_sampling(&run);
	assert_true(run.first->throttles > 0 && run.first->lost > 0);
	end_sampling(&run);
}

TEST(sample_smp, sampling_goes_on_after_hotplug)
{
	struct sampler_run run;

	hold_perfs_max_rate();
	start_sampling(&run, "cycles:u", on_cpus("0-3"), SAMPLING(.period = PERIOD));
	for (int round = 0; round < 3; round++) {
		pin(0);
		set_online(2, false);
		set_online(2, true);
		drain(&run);
		run.on_cpu[2] = 0;
		pin(2);
		spin(5 * MILLION);
	}
	finish_sampling(&run);
	assert_true(run.on_cpu[2] >= 100);
	assert_int_equal(run.first->lost, 0);
	assert_int_equal(run.first->state & ~PMURAW_SIMULATED, PMURAW_OFFLINE | PMURAW_PARTIAL);
	end_sampling(&run);
	unpin();
}
