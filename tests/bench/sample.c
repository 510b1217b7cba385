// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Prints "NAME INSTRUCTIONS" for taking one sample: how much longer a loop runs
 * when it is sampled, over the samples. In the lab an instruction is a nanosecond.
 */
#include <linux/perf_event.h>
#include <pmuraw-sample.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "bench/require.h"

#define ROUNDS 50000000
#define PERIOD 100000
#define RING_BYTES (1 << 20)

static int64_t time_loop(void)
{
	struct timespec start, end;

	clock_gettime(CLOCK_MONOTONIC, &start);
	for (uint64_t left = ROUNDS; left; left--)
		__asm__ __volatile__("" : "+r"(left));
	clock_gettime(CLOCK_MONOTONIC, &end);
	return (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
}

static void report(const char *name, int64_t extra_ns, uint64_t samples)
{
	require(samples >= 2 * ROUNDS / PERIOD, "samples are missing");
	printf("%s.sample %ld\n", name, extra_ns / (int64_t)samples);
}

/* Perf is asked for less than our records hold: no period. */
static void measure_perf(int64_t plain_ns)
{
	const size_t record_size = 40;
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = PERIOD,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			       PERF_SAMPLE_CPU,
		.exclude_kernel = 1,
		.disabled = 1,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	struct perf_event_mmap_page *page = mmap(NULL, (size_t)getpagesize() + RING_BYTES,
						 PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	int64_t sampled_ns;

	require(page != MAP_FAILED && !ioctl(fd, PERF_EVENT_IOC_ENABLE, 0),
		"cannot sample through perf");
	sampled_ns = time_loop();
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	report("perf", sampled_ns - plain_ns, page->data_head / record_size);
}

int main(void)
{
	struct pmuraw_target target = { .size = sizeof(target), .backend = PMURAW_BACKEND_RAW };
	struct pmuraw_sampling sampling = { .size = sizeof(sampling),
					    .period = PERIOD,
					    .ring_bytes = RING_BYTES };
	int64_t plain_ns = time_loop(), sampled_ns;
	const struct pmuraw_sampled *sampled;
	struct pmuraw_machine *machine;
	struct pmuraw_events *events;
	struct pmuraw_sampler *sampler = NULL;
	bool shared;

	require(!pmuraw_machine_open(&machine) && !pmuraw_events_new(machine, &events) &&
			!pmuraw_events_parse(events, "cycles:u") &&
			!pmuraw_sampler_open(pmuraw_events_array(events), 1, &target, &sampling,
					     &sampler) &&
			!pmuraw_sampler_start(sampler),
		pmuraw_error());
	sampled_ns = time_loop();
	require(!pmuraw_sampler_stop(sampler), pmuraw_error());

	sampled = pmuraw_sampler_event(sampler, 0);
	shared = sampled->mode == PMURAW_MODE_SHARED;
	report(shared ? "shared" : "owner", sampled_ns - plain_ns, sampled->taken);
	pmuraw_sampler_close(sampler);
	if (shared)
		measure_perf(plain_ns);
	return 0;
}
