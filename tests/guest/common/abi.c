// SPDX-License-Identifier: GPL-2.0-or-later
/* The device itself. Each request has exactly one thing wrong with it. */
#include <fcntl.h>
#include <linux/capability.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "guest/common/abi.h"

#define TAINTED_BY_USER (1 << 6)

#define CONTROL (arch.control_register)

/* The layouts are released: a field may be added at the end, and nothing else. */
_Static_assert(sizeof(struct pmuraw_ioc_info) == 88 && sizeof(struct pmuraw_ioc_cpu) == 608 &&
		       sizeof(struct pmuraw_ioc_counter) == 80 &&
		       sizeof(struct pmuraw_ioc_configure) == 80 &&
		       sizeof(struct pmuraw_ioc_count) == 104 &&
		       sizeof(struct pmuraw_ioc_status) == 56 &&
		       sizeof(struct pmuraw_ioc_sequence) == 32 &&
		       sizeof(struct pmuraw_ioc_error) == 24,
	       "the ABI has changed");

static int open_device(void)
{
	int fd = open("/dev/pmuraw", O_RDWR | O_CLOEXEC);

	assert_true(fd >= 0);
	return fd;
}

static bool is_refused(int fd, unsigned long command, void *argument, int err, enum pmuraw_why why)
{
	struct pmuraw_ioc_error error = { .size = sizeof(error) };
	int got = ioctl(fd, command, argument) < 0 ? errno : 0;

	ioctl(fd, PMURAW_IOC_ERROR, &error);
	if (got != err || error.why != why)
		print_error("expected errno %d and reason %u, got errno %d and reason %u\n", err,
			    why, got, error.why);
	return got == err && error.why == why;
}

struct request {
	struct pmuraw_ioc_configure config;
	uint64_t newer;
	struct pmuraw_ioc_counter counters[2];
	struct pmuraw_ioc_task task;
};

static void make_good(struct request *request)
{
	*request = (struct request){
		.config = { sizeof(request->config), 0, 2, 0, 2, sizeof(request->counters[0]),
			    (uintptr_t)request->counters, 1, sizeof(request->task),
			    (uintptr_t)&request->task },
		.counters = { { .flags = PMURAW_CF_USER, .config = arch.instructions.number },
			      { .event = 1,
				.flags = PMURAW_CF_USER,
				.config = arch.has_exclusive_events ? arch.cycles.number :
								      arch.instructions.number } },
	};
}

#define REFUSED(change, err, why)                                                             \
	do {                                                                                  \
		make_good(&r);                                                                \
		change;                                                                       \
		assert_true(is_refused(fd, PMURAW_IOC_CONFIGURE, &r, err, PMURAW_WHY_##why)); \
	} while (0)

TEST(abi, a_bad_configuration_changes_nothing)
{
	struct pmuraw_ioc_cpu cpu = { .size = sizeof(cpu) };
	int fd = open_device();
	struct request r;

	REFUSED(r.config.size = PMURAW_IOC_CONFIGURE_SIZE_0 - 8, EINVAL, SIZE);
	REFUSED(r.config.read_end = 8, EINVAL, RESERVED);
	REFUSED(r.config.size = 1 << 20, E2BIG, SIZE);
	REFUSED((r.config.size += 8, r.newer = 1), E2BIG, SIZE);
	REFUSED(r.config.flags = 1U << 31, EINVAL, FLAGS);
	REFUSED(r.config.flags = PMURAW_SF_USER_READ | PMURAW_SF_INHERIT, EINVAL, FLAGS);
	REFUSED((r.config.flags = PMURAW_SF_USER_READ, r.task.pid = 1), EINVAL, FLAGS);
	REFUSED((r.config.flags = PMURAW_SF_USER_READ, r.config.read_end = MILLION), EINVAL, RANGE);
	REFUSED(r.config.reserved = 1, EINVAL, RESERVED);
	REFUSED(r.config.nr_events = 0, EINVAL, RANGE);
	REFUSED(r.config.nr_counters = UINT32_MAX, EINVAL, RANGE);
	REFUSED(r.config.nr_tasks = UINT32_MAX, EINVAL, RANGE);
	REFUSED(r.config.counter_size = 8, EINVAL, SIZE);
	REFUSED(r.config.counters = 16, EFAULT, NONE);
	REFUSED(r.config.tasks = UINT64_MAX - 3, EFAULT, NONE);
	REFUSED(r.counters[1].cpu = UINT32_MAX, EINVAL, NO_CPU);
	REFUSED(r.counters[1].event = 0, EINVAL, ORDER);
	REFUSED(r.counters[1].event = 2, EINVAL, RANGE);
	REFUSED(r.counters[1].flags = 0, EINVAL, LEVELS);
	REFUSED(r.counters[1].flags |= 1U << 31, EINVAL, FLAGS);
	REFUSED(r.counters[1].index = 1, EINVAL, RESERVED);
	REFUSED(r.task.pid = 4000000, ESRCH, NO_TASK);
	REFUSED(r.task.pid = -1, ESRCH, NO_TASK);
	REFUSED(r.task.flags = 2, EINVAL, FLAGS);
	make_good(&r);
	r.counters[1].config = arch.invalid_config;
	assert_true(is_refused(fd, PMURAW_IOC_CONFIGURE, &r, EINVAL, arch.invalid_config_why));

	assert_int_equal(ioctl(fd, PMURAW_IOC_CPU, &cpu), 0);
	assert_int_equal(cpu.held, 0);
	assert_true(is_refused(fd, PMURAW_IOC_START, NULL, EINVAL, PMURAW_WHY_UNCONFIGURED));

	make_good(&r);
	r.config.size += 8;
	assert_int_equal(ioctl(fd, PMURAW_IOC_CONFIGURE, &r), 0);
	REFUSED((void)0, EBUSY, CONFIGURED);
	close(fd);
}

bool counter_is_refused(struct pmuraw_ioc_counter counter, int err, enum pmuraw_why why)
{
	int fd = open_device();
	struct request r;
	bool refused;

	make_good(&r);
	r.counters[0] = counter;
	refused = is_refused(fd, PMURAW_IOC_CONFIGURE, &r, err, why);
	close(fd);
	return refused;
}

static void make_sampled(struct request *request)
{
	request->config.ring_bytes = 1 << 16;
	request->counters[0].period = request->counters[1].period = MILLION;
}

TEST(abi, bad_sampling_is_refused)
{
	int fd = open_device();
	struct request r;

	REFUSED(r.config.unit = 99, EINVAL, RANGE);
	REFUSED(r.config.watermark = 1, EINVAL, RESERVED);
	REFUSED(r.counters[1].period = MILLION, EINVAL, RESERVED);
	REFUSED(r.counters[1].flags |= PMURAW_CF_USER_CHAIN, EINVAL, FLAGS);
	REFUSED((make_sampled(&r), r.config.aux_bytes = 1 << 16), EINVAL, RESERVED);
	REFUSED((make_sampled(&r), r.config.flags = PMURAW_SF_USER_READ), EINVAL, FLAGS);
	REFUSED((make_sampled(&r), r.config.ring_bytes = 1U << 31), EINVAL, RANGE);
	REFUSED((make_sampled(&r), r.config.ring_bytes = 3 << 16), EINVAL, BUFFER_SIZE);
	REFUSED((make_sampled(&r), r.config.watermark = (1 << 16) + 1), EINVAL, RANGE);
	REFUSED((make_sampled(&r), r.counters[1].period = 0), EINVAL, RANGE);
	REFUSED((make_sampled(&r), r.counters[1].period = UINT64_MAX), EINVAL, RANGE);
	REFUSED((make_sampled(&r), r.counters[1].preload = 1), EINVAL, RESERVED);
	REFUSED((make_sampled(&r), r.counters[1].period = 0,
		 r.counters[1].flags |= PMURAW_CF_AUXILIARY | PMURAW_CF_USER_CHAIN),
		EINVAL, FLAGS);

	make_good(&r);
	make_sampled(&r);
	assert_int_equal(ioctl(fd, PMURAW_IOC_CONFIGURE, &r), 0);
	close(fd);
}

TEST(abi, bad_calls_leave_a_session_running)
{
	struct pmuraw_ioc_count counts[2];
	struct pmuraw_ioc_status status = {
		sizeof(status), 0, 3, sizeof(counts[0]), (uintptr_t)counts, 0, 0, 0, 0
	};
	struct pmuraw_ioc_cpu absent = { .size = sizeof(absent), .cpu = UINT32_MAX };
	uint64_t read[4] = { 4, 0, 0, 77 };
	int fd = open_device();
	struct request r;

	make_good(&r);
	assert_int_equal(ioctl(fd, PMURAW_IOC_CONFIGURE, &r) || ioctl(fd, PMURAW_IOC_START, 0), 0);
	assert_true(is_refused(fd, _IO(PMURAW_IOC_TYPE, 0xff), NULL, ENOTTY, PMURAW_WHY_NONE));
	assert_true(is_refused(fd, PMURAW_IOC_INFO, NULL, EFAULT, PMURAW_WHY_NONE));
	assert_true(is_refused(fd, PMURAW_IOC_STOP, &r, EINVAL, PMURAW_WHY_RESERVED));
	assert_true(is_refused(fd, PMURAW_IOC_READ, NULL, EFAULT, PMURAW_WHY_NONE));
	assert_true(is_refused(fd, PMURAW_IOC_READ, read, EINVAL, PMURAW_WHY_SIZE));
	assert_true(is_refused(fd, PMURAW_IOC_STATUS, &status, EINVAL, PMURAW_WHY_RANGE));
	status.nr_counts = 2;
	status.count_size = 8;
	assert_true(is_refused(fd, PMURAW_IOC_STATUS, &status, EINVAL, PMURAW_WHY_SIZE));
	assert_true(is_refused(fd, PMURAW_IOC_CPU, &absent, EINVAL, PMURAW_WHY_NO_CPU));
	assert_true(mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0) == MAP_FAILED);

	spin(MILLION);
	read[0] = sizeof(read);
	assert_int_equal(ioctl(fd, PMURAW_IOC_READ, read) & ~PMURAW_ST_SIMULATED, 0);
	assert_int_equal(read[1] / MILLION, 2);
	assert_int_equal(read[1], read[2]);
	assert_int_equal(read[3], 77);
	close(fd);
}

/* Returns the end of a page that is followed by one that allows only @protection. */
static char *map_edge(int protection)
{
	size_t page = (size_t)getpagesize();
	char *pages =
		mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	assert_int_equal(mprotect(pages + page, page, protection), 0);
	return pages + page;
}

TEST(abi, a_structure_that_runs_off_its_page_is_a_fault)
{
	struct pmuraw_ioc_info *info = (struct pmuraw_ioc_info *)map_edge(PROT_NONE) - 1;
	struct pmuraw_ioc_count *count = (struct pmuraw_ioc_count *)map_edge(PROT_READ) - 1;
	uint64_t *read = (uint64_t *)map_edge(PROT_READ) - 2;
	struct pmuraw_ioc_status status = { .size = sizeof(status),
					    .nr_counts = 2,
					    .count_size = sizeof(*count),
					    .counts = (uintptr_t)count };
	int fd = open_device();
	struct request r;

	info->size = sizeof(*info) + 8;
	assert_true(is_refused(fd, PMURAW_IOC_INFO, info, EFAULT, PMURAW_WHY_NONE));

	make_good(&r);
	assert_int_equal(ioctl(fd, PMURAW_IOC_CONFIGURE, &r), 0);
	assert_true(is_refused(fd, PMURAW_IOC_STATUS, &status, EFAULT, PMURAW_WHY_NONE));
	*read = 3 * sizeof(*read);
	assert_true(is_refused(fd, PMURAW_IOC_READ, read, EFAULT, PMURAW_WHY_NONE));
	close(fd);
}

static bool read_fails(int fd, void *buffer, size_t size, off_t offset, int expected)
{
	return pread(fd, buffer, size, offset) == -1 && errno == expected;
}

TEST(abi, the_file_reads_as_the_totals)
{
	uint64_t totals[3] = { 3 * sizeof(uint64_t) }, values[2] = { 0, 77 };
	void *forbidden = mmap(NULL, 8, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int fd = open_device();
	struct request r;

	assert_true(read_fails(fd, values, 8, 0, EINVAL));
	make_good(&r);
	assert_int_equal(ioctl(fd, PMURAW_IOC_CONFIGURE, &r) || ioctl(fd, PMURAW_IOC_START, 0), 0);
	assert_true(read_fails(fd, values, 7, 0, EINVAL));
	assert_true(read_fails(fd, values, 8, 4, EINVAL));
	assert_true(read_fails(fd, forbidden, 8, 0, EFAULT));
	munmap(forbidden, 8);
	assert_int_equal(pread(fd, values, 8, 16), 0);
	assert_int_equal(pread(fd, values, 8, (off_t)8 * PMURAW_MAX_EVENTS), 0);

	spin(MILLION);
	assert_int_equal(pread(fd, values, sizeof(values), 0), 8);
	assert_int_equal(values[0] / MILLION, 2);
	assert_int_equal(values[1], 77);

	assert_int_equal(ioctl(fd, PMURAW_IOC_STOP, 0), 0);
	assert_true(ioctl(fd, PMURAW_IOC_READ, totals) >= 0);
	for (int event = 0; event < 2; event++) {
		assert_int_equal(read(fd, values, 8), 8);
		assert_int_equal(values[0], totals[1 + event]);
	}
	assert_int_equal(read(fd, values, 8), 0);
	close(fd);
}

TEST(owner, the_user_page_cannot_be_written)
{
	int fd = open_device();
	struct request r;
	void *page;

	make_good(&r);
	r.config.flags = PMURAW_SF_USER_READ;
	assert_int_equal(ioctl(fd, PMURAW_IOC_CONFIGURE, &r), 0);
	assert_true(mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) == MAP_FAILED);
	assert_true(mmap(NULL, 1 << 20, PROT_READ, MAP_SHARED, fd, 0) == MAP_FAILED);
	page = mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0);
	assert_true(page != MAP_FAILED);
	assert_int_equal(mprotect(page, 4096, PROT_READ | PROT_WRITE), -1);
	munmap(page, 4096);
	close(fd);
}

bool sequence_is_refused(uint32_t flags, int err, enum pmuraw_why why, struct pmuraw_ioc_op *ops,
			 uint32_t count)
{
	struct pmuraw_ioc_sequence sequence = { sizeof(sequence), flags,	 0, 0, count,
						sizeof(*ops),	  (uintptr_t)ops };
	int fd = open_device();
	bool refused = is_refused(fd, PMURAW_IOC_SEQUENCE, &sequence, err, why);

	close(fd);
	return refused;
}

TEST(abi, a_malformed_sequence_is_refused)
{
	assert_true(SEQUENCE_REFUSED(2, EINVAL, FLAGS, READ(CONTROL)));
	assert_true(SEQUENCE_REFUSED(PMURAW_QF_LIVE, EINVAL, READ_ONLY, WRITE(CONTROL, 0)));
	assert_true(SEQUENCE_REFUSED(0, EINVAL, BAD_OP, { .code = 99 }));
	assert_true(SEQUENCE_REFUSED(0, EINVAL, BAD_OP, LOOP(2, 2), READ(CONTROL)));
	assert_true(SEQUENCE_REFUSED(0, EINVAL, BAD_OP, LOOP(2, 0), LOOP(2, 0)));
	assert_true(SEQUENCE_REFUSED(0, EINVAL, BAD_OP, LOOP(0, 0)));
	assert_true(SEQUENCE_REFUSED(0, E2BIG, TOO_LONG, LOOP(UINT32_MAX, 0)));
	assert_true(SEQUENCE_REFUSED(0, E2BIG, TOO_LONG, LOOP(10000000, 1), READ(CONTROL)));
}

#define REQUEST_REFUSED(change, err, why)                                                      \
	do {                                                                                   \
		bad = good;                                                                    \
		change;                                                                        \
		assert_true(is_refused(fd, PMURAW_IOC_SEQUENCE, &bad, err, PMURAW_WHY_##why)); \
	} while (0)

TEST(abi, a_malformed_request_for_a_sequence_is_refused)
{
	struct pmuraw_ioc_op ops[] = { { .code = PMURAW_IOC_OP_DSB }, READ(CONTROL) };
	struct pmuraw_ioc_sequence bad, good = { .size = sizeof(good),
						 .nr_ops = LENGTH(ops),
						 .op_size = sizeof(*ops),
						 .ops = (uintptr_t)ops };
	int fd = open_device();

	REQUEST_REFUSED(bad.reserved = 1, EINVAL, RESERVED);
	REQUEST_REFUSED(bad.nr_ops = 0, EINVAL, RANGE);
	REQUEST_REFUSED(bad.nr_ops = PMURAW_MAX_OPS + 1, EINVAL, RANGE);
	REQUEST_REFUSED(bad.cpu = UINT32_MAX, EINVAL, NO_CPU);
	REQUEST_REFUSED(bad.ops = 16, EFAULT, NONE);
	assert_int_equal(ioctl(fd, PMURAW_IOC_SEQUENCE, &good), 0);
	close(fd);
}

TEST(smp, a_sequence_is_refused_on_a_cpu_that_has_gone_offline)
{
	struct pmuraw_ioc_op op = READ(CONTROL);
	struct pmuraw_ioc_sequence sequence = { .size = sizeof(sequence),
						.cpu = 1,
						.nr_ops = 1,
						.op_size = sizeof(op),
						.ops = (uintptr_t)&op };
	int fd = open_device();

	set_online(1, false);
	assert_true(is_refused(fd, PMURAW_IOC_SEQUENCE, &sequence, ENODEV, PMURAW_WHY_CPU_OFFLINE));
	set_online(1, true);
	assert_int_equal(ioctl(fd, PMURAW_IOC_SEQUENCE, &sequence), 0);
	close(fd);
}

TEST(abi, capabilities_are_needed)
{
	pid_t child = fork();

	if (!child) {
		keep_only_capability(CAP_PERFMON);
		_exit(!SEQUENCE_REFUSED(0, 0, NONE, READ(CONTROL)) ||
		      !SEQUENCE_REFUSED(0, EPERM, NEEDS_RAWIO, WRITE(CONTROL, 0)));
	}
	wait_for_success(child);

	child = fork();
	if (!child) {
		keep_only_capability(CAP_DAC_OVERRIDE);
		_exit(open("/dev/pmuraw", O_RDWR) != -1 || errno != EACCES);
	}
	wait_for_success(child);

	assert_string_equal(shell(0, "stat -c %%a /dev/pmuraw"), "600\n");
	shell(0, "mkdir -p /etc && echo user:x:1000:1000::/:/bin/sh >/etc/passwd");
	assert_contains(shell(3, "su user -c 'pmuraw stat --backend raw true' 2>&1"),
			"no permission for /dev/pmuraw");
	if (has_perf_event())
		assert_contains(shell(3, "su user -c 'pmuraw stat -e cs true' 2>&1"),
				"perf_event_paranoid is");
}

TEST(abi, an_unchecked_sequence_needs_the_parameter_and_the_capability)
{
	pid_t child;

	reload_module_adding("");
	assert_true(SEQUENCE_REFUSED(PMURAW_QF_UNCHECKED, EPERM, CHECKED_ONLY, READ(CONTROL)));
	reload_module_adding("unchecked=1");
	assert_true(strtoul(shell(0, "cat /proc/sys/kernel/tainted"), NULL, 10) & TAINTED_BY_USER);
	assert_true(SEQUENCE_REFUSED(PMURAW_QF_UNCHECKED, 0, NONE, READ(CONTROL)));
	child = fork();
	if (!child) {
		keep_only_capability(CAP_PERFMON);
		_exit(!SEQUENCE_REFUSED(PMURAW_QF_UNCHECKED, EPERM, NEEDS_RAWIO, READ(CONTROL)));
	}
	wait_for_success(child);
	reload_module_adding("");
}

TEST(abi, the_initial_registers_fill_only_the_room_that_is_given)
{
	struct pmuraw_ioc_reg regs[2] = { [1] = { .reg = 77 } };
	struct pmuraw_ioc_initial initial = { sizeof(initial), 0, 1, sizeof(*regs),
					      (uintptr_t)regs };
	int fd = open_device();

	assert_int_equal(ioctl(fd, PMURAW_IOC_INITIAL, &initial), 0);
	assert_int_equal(regs[1].reg, 77);
	initial.nr_regs = 1;
	initial.reg_size = 8;
	assert_true(is_refused(fd, PMURAW_IOC_INITIAL, &initial, EINVAL, PMURAW_WHY_SIZE));
	initial.cpu = 9999;
	assert_true(is_refused(fd, PMURAW_IOC_INITIAL, &initial, EINVAL, PMURAW_WHY_NO_CPU));
	close(fd);
}

TEST(lockdown, a_locked_down_kernel_refuses_the_device)
{
	reload_module_adding("unchecked=1");
	assert_true(SEQUENCE_REFUSED(PMURAW_QF_UNCHECKED, 0, NONE, READ(CONTROL)));
	shell(0,
	      "mount -t securityfs none /sys/kernel/security && echo integrity >/sys/kernel/security/lockdown");
	assert_true(SEQUENCE_REFUSED(0, EPERM, LOCKDOWN, WRITE(CONTROL, 0)));
	assert_true(SEQUENCE_REFUSED(PMURAW_QF_UNCHECKED, EPERM, LOCKDOWN, READ(CONTROL)));
	shell(0, "echo confidentiality >/sys/kernel/security/lockdown");
	assert_contains(shell(3, "pmuraw regs 2>&1"), "lockdown");
}

TEST(abi, structures_of_the_first_release_still_work)
{
	struct pmuraw_ioc_cpu cpu = { .size = PMURAW_IOC_CPU_SIZE_0, .pebs_why = 77 };
	uint8_t counts[2 * PMURAW_IOC_COUNT_SIZE_0 + 1];
	struct pmuraw_ioc_status status = { .size = sizeof(status),
					    .nr_counts = 2,
					    .count_size = PMURAW_IOC_COUNT_SIZE_0,
					    .counts = (uintptr_t)counts };
	int fd = open_device();
	struct request r;

	assert_int_equal(ioctl(fd, PMURAW_IOC_CPU, &cpu), 0);
	assert_int_not_equal(cpu.implemented, 0);
	assert_int_equal(cpu.pebs_why, 77);

	make_good(&r);
	memmove((char *)r.counters + PMURAW_IOC_COUNTER_SIZE_0, &r.counters[1],
		PMURAW_IOC_COUNTER_SIZE_0);
	r.config.counter_size = PMURAW_IOC_COUNTER_SIZE_0;
	assert_int_equal(ioctl(fd, PMURAW_IOC_CONFIGURE, &r), 0);
	assert_int_equal(ioctl(fd, PMURAW_IOC_CPU, &cpu), 0);
	assert_int_equal(__builtin_popcountll(cpu.held), 2);

	memset(counts, 77, sizeof(counts));
	assert_int_equal(ioctl(fd, PMURAW_IOC_STATUS, &status), 0);
	assert_int_equal(counts[PMURAW_IOC_COUNT_SIZE_0 + offsetof(struct pmuraw_ioc_count, event)],
			 1);
	assert_int_equal(counts[sizeof(counts) - 1], 77);
	close(fd);
}
