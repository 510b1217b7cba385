// SPDX-License-Identifier: GPL-2.0-or-later
#include "guest/x86/driver.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>

#define PAGE 4096

void load_model(const char *parameters)
{
	shell(0, "{ [ ! -e /dev/pmuraw ] || rmmod pmuraw_model; } && insmod /pmuraw.ko model=%s",
	      parameters);
}

void poke(uint32_t msr, uint64_t value)
{
	char text[64];

	snprintf(text, sizeof(text), "0:%#x:%#" PRIx64, msr, value);
	set_model("poke", text);
}

uint64_t peek(uint32_t msr)
{
	return strtoull(shell(0, "cd " MODEL_PARAMETERS " && echo 0:%#x >peek && cat peek", msr),
			NULL, 0);
}

void assert_left_as_found(void)
{
	assert_string_equal(shell(0, "xargs <" MODEL_PARAMETERS "changed"), "\n");
}

static int open_device(void)
{
	int fd = open("/dev/pmuraw", O_RDWR | O_CLOEXEC);

	assert_true(fd >= 0);
	return fd;
}

struct pmuraw_ioc_cpu describe_cpu(int cpu)
{
	struct pmuraw_ioc_cpu info = { .size = sizeof(info), .cpu = (uint32_t)cpu };
	int fd = open_device();

	assert_int_equal(ioctl(fd, PMURAW_IOC_CPU, &info), 0);
	close(fd);
	return info;
}

static struct pmuraw_ioc_error last_error(int fd)
{
	struct pmuraw_ioc_error error = { .size = sizeof(error) };

	assert_int_equal(ioctl(fd, PMURAW_IOC_ERROR, &error), 0);
	return error;
}

/* Returns an errno. */
static int configure(struct run *run, const struct plan *plan)
{
	struct pmuraw_ioc_counter counters[MOST_CPUS * MOST_EVENTS];
	struct pmuraw_ioc_task task = { 0 };
	struct pmuraw_ioc_configure config = {
		.size = sizeof(config),
		.flags = plan->flags,
		.unit = plan->unit,
		.counter_size = sizeof(*counters),
		.counters = (uintptr_t)counters,
		.nr_tasks = !plan->whole_cpus,
		.task_size = sizeof(task),
		.tasks = (uintptr_t)&task,
	};

	*run = (struct run){ .fd = open_device(),
			     .nr_cpus = (uint32_t)sysconf(_SC_NPROCESSORS_CONF) };
	assert_in_range(run->nr_cpus, 1, MOST_CPUS);
	while (run->nr_events < MOST_EVENTS && plan->events[run->nr_events].flags)
		run->nr_events++;
	if (plan->events->period)
		run->ring_bytes = plan->ring_bytes ? plan->ring_bytes : 1 << 20;

	for (uint32_t i = 0; i < run->nr_cpus * run->nr_events; i++) {
		counters[i] = plan->events[i % run->nr_events];
		counters[i].cpu = i / run->nr_events;
		counters[i].event = i % run->nr_events;
	}
	config.nr_events = run->nr_events;
	config.nr_counters = run->nr_cpus * run->nr_events;
	config.ring_bytes = run->ring_bytes;
	return ioctl(run->fd, PMURAW_IOC_CONFIGURE, &config) ? errno : 0;
}

struct run start_run(const struct plan *plan)
{
	struct run run;
	int err = configure(&run, plan);

	if (err)
		fail_msg("PMURAW_IOC_CONFIGURE failed with errno %d and reason %u", err,
			 last_error(run.fd).why);

	for (uint32_t cpu = 0; cpu < run.nr_cpus && run.ring_bytes; cpu++) {
		run.rings[cpu] = mmap(NULL, PAGE + run.ring_bytes, PROT_READ | PROT_WRITE,
				      MAP_SHARED, run.fd, (off_t)PMURAW_MAP_RING(cpu));
		assert_true(run.rings[cpu] != MAP_FAILED);
	}
	assert_int_equal(ioctl(run.fd, PMURAW_IOC_START, 0), 0);
	return run;
}

void stop_run(const struct run *run)
{
	assert_int_equal(ioctl(run->fd, PMURAW_IOC_STOP, 0), 0);
}

void end_run(struct run *run)
{
	for (uint32_t cpu = 0; cpu < run->nr_cpus && run->ring_bytes; cpu++)
		munmap(run->rings[cpu], PAGE + run->ring_bytes);
	close(run->fd);
}

struct pmuraw_ioc_count count_of(const struct run *run, unsigned int event)
{
	struct pmuraw_ioc_count counts[MOST_CPUS * MOST_EVENTS] = { 0 }, sum;
	struct pmuraw_ioc_status status = { .size = sizeof(status),
					    .nr_counts = run->nr_cpus * run->nr_events,
					    .count_size = sizeof(*counts),
					    .counts = (uintptr_t)counts };

	assert_int_equal(ioctl(run->fd, PMURAW_IOC_STATUS, &status), 0);
	sum = counts[event];
	for (uint32_t cpu = 1; cpu < run->nr_cpus; cpu++) {
		const struct pmuraw_ioc_count *count = &counts[cpu * run->nr_events + event];

		sum.state |= count->state;
		sum.value += count->value;
		sum.interrupts += count->interrupts;
		sum.taken += count->taken;
		sum.lost += count->lost;
	}
	return sum;
}

uint32_t flags_of(const struct run *run, unsigned int event)
{
	return count_of(run, event).state & ~PMURAW_ST_SIMULATED;
}

const void *next_record(const struct run *run, enum pmuraw_ring_type type)
{
	for (uint32_t cpu = 0; cpu < run->nr_cpus; cpu++) {
		struct pmuraw_ring_page *page = run->rings[cpu];

		while (page->tail < __atomic_load_n(&page->head, __ATOMIC_ACQUIRE)) {
			const struct pmuraw_ring_header *header =
				(const void *)((char *)page + PAGE + page->tail % run->ring_bytes);

			page->tail += header->size;
			if (header->type == type)
				return header;
		}
	}
	return NULL;
}

const uint64_t *words_of(const struct pmuraw_ring_precise *record)
{
	return (const void *)((const char *)record + record->offset);
}

uint64_t assert_refused(const struct plan *plan, int err, enum pmuraw_why why)
{
	struct pmuraw_ioc_error error;
	struct run run;

	assert_int_equal(configure(&run, plan), err);
	error = last_error(run.fd);
	assert_int_equal(error.why, why);
	close(run.fd);
	return error.value;
}

enum pmuraw_why run_sequence(struct pmuraw_ioc_op *ops, uint32_t count)
{
	struct pmuraw_ioc_sequence sequence = { .size = sizeof(sequence),
						.nr_ops = count,
						.op_size = sizeof(*ops),
						.ops = (uintptr_t)ops };
	int fd = open_device();
	enum pmuraw_why why = PMURAW_WHY_NONE;

	if (ioctl(fd, PMURAW_IOC_SEQUENCE, &sequence)) {
		why = last_error(fd).why;
		assert_int_not_equal(why, PMURAW_WHY_NONE);
	}
	close(fd);
	return why;
}
