// SPDX-License-Identifier: GPL-2.0-or-later
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>

#include "guest/guest.h"

void wait_for_success(pid_t child)
{
	int status;

	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
}

static void set_affinity(unsigned long mask)
{
	assert_int_equal(sched_setaffinity(0, sizeof(mask), (void *)&mask), 0);
}

void pin(int cpu)
{
	set_affinity(1UL << cpu);
}

void unpin(void)
{
	set_affinity(~0UL);
}

uint64_t thread_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000 * MILLION + now.tv_nsec;
}

void set_online(int cpu, bool online)
{
	shell(0, "echo %d >/sys/devices/system/cpu/cpu%d/online", online, cpu);
}

bool kernel_is_fast(void)
{
	return access("/proc/lockdep", F_OK);
}

void require_rapid_overflows(void)
{
	require_feature("rapid-overflows",
			kernel_is_fast() ||
				access("/sys/module/pmuraw_model/parameters/poke", F_OK));
}

static bool holds_max_rate;

void hold_perfs_max_rate(void)
{
	if (kernel_is_fast() || holds_max_rate)
		return;
	shell(0,
	      "sysctl -w kernel.perf_event_max_sample_rate=100000 kernel.perf_cpu_time_max_percent=0");
	holds_max_rate = true;
}

bool kernel_is_real_time(void)
{
	struct utsname kernel;

	return !uname(&kernel) && strstr(kernel.version, "PREEMPT_RT");
}

bool has_cap_perfmon(void)
{
	return prctl(PR_CAPBSET_READ, CAP_PERFMON) >= 0;
}

void keep_only_capability(int capability)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct data[2] = { 0 };

	if (capability == CAP_PERFMON && !has_cap_perfmon())
		capability = CAP_SYS_ADMIN;
	data[capability / 32].permitted = data[capability / 32].effective = 1U << capability % 32;
	if (syscall(SYS_capset, &header, data))
		_exit(2);
}

pid_t start_neighbour(void)
{
	pid_t child = fork();

	if (!child)
		spin(UINT64_MAX);
	return child;
}

void stop_child(pid_t child)
{
	kill(child, SIGKILL);
	assert_int_equal(waitpid(child, NULL, 0), child);
}

bool booted_with(const char *word)
{
	FILE *file = fopen("/proc/cmdline", "re");
	char line[1024];

	assert_non_null(fgets(line, sizeof(line), file));
	fclose(file);
	return strstr(line, word);
}

const char *silent_and_instructions(void)
{
	static __thread char list[64];

	snprintf(list, sizeof(list), "r%x,instructions:u,r%x", arch.silent_events[0],
		 arch.silent_events[1]);
	return list;
}

const char *raw_instructions(int count, const char *modifiers)
{
	static char lists[8][256];
	static size_t calls;
	char *list = lists[calls++ % LENGTH(lists)];
	size_t used = 0;

	for (int i = 0; i < count; i++) {
		used += snprintf(list + used, sizeof(*lists) - used, "%sr%x%s", i ? "," : "",
				 arch.instructions.number, modifiers);
		assert_true(used < sizeof(*lists));
	}
	return list;
}

int try_counting(struct counting *counting, const char *events, struct pmuraw_target target)
{
	*counting = (struct counting){ 0 };
	target.size = sizeof(target);
	target.backend = target.backend ? target.backend : PMURAW_BACKEND_RAW;

	assert_ok(pmuraw_machine_open(&counting->machine));
	assert_ok(pmuraw_events_new(counting->machine, &counting->events));
	assert_ok(pmuraw_events_parse(counting->events, events));
	return pmuraw_session_open(pmuraw_events_array(counting->events),
				   pmuraw_events_count(counting->events), &target,
				   &counting->session);
}

struct counting start_counting(const char *events, struct pmuraw_target target)
{
	struct counting counting;

	assert_ok(try_counting(&counting, events, target));
	assert_ok(pmuraw_session_start(counting.session));
	return counting;
}

void end_counting(struct counting *counting)
{
	pmuraw_session_close(counting->session);
	pmuraw_events_free(counting->events);
	pmuraw_machine_close(counting->machine);
}

const struct pmuraw_count *count_on(struct counting *counting, size_t event, int cpu)
{
	assert_ok(pmuraw_session_read(counting->session));
	assert_non_null(pmuraw_session_count(counting->session, event, cpu));
	return pmuraw_session_count(counting->session, event, cpu);
}

const struct pmuraw_count *total(struct counting *counting, size_t event)
{
	return count_on(counting, event, PMURAW_ALL_CPUS);
}

struct pmuraw_target on_cpus(const char *list)
{
	static struct pmuraw_cpuset cpus;

	assert_ok(pmuraw_cpuset_parse(&cpus, list));
	return (struct pmuraw_target){ .cpus = &cpus };
}

static __attribute__((noinline)) uint64_t count_work(const struct pmuraw_reader *reader,
						     void (*work)(uint64_t), uint64_t rounds)
{
	uint64_t before = pmuraw_read(reader);

	work(rounds);
	return pmuraw_read(reader) - before;
}

uint64_t count_extra(struct counting *counting, size_t event, void (*work)(uint64_t),
		     uint64_t rounds)
{
	struct pmuraw_reader reader;
	uint64_t shorter;

	assert_ok(pmuraw_reader_init(&reader, counting->session, event));
	/* The C library binds symbols, and fills its cache of stacks, in the first rounds. */
	for (int round = 0; round < 3; round++)
		shorter = count_work(&reader, work, 100);
	return count_work(&reader, work, 100 + rounds) - shorter;
}

void assert_exact(struct counting *counting, size_t event)
{
	assert_int_equal(count_extra(counting, event, spin, 5 * MILLION), 10 * MILLION);
	assert_int_equal(total(counting, event)->state & PMURAW_INEXACT, 0);
}

/* A mapping holds its session as a descriptor does. */
static void unmap_device(void)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	void *start, *end;
	char line[512];

	while (fgets(line, sizeof(line), maps))
		if (strstr(line, " /dev/pmuraw") && sscanf(line, "%p-%p", &start, &end) == 2)
			munmap(start, (char *)end - (char *)start);
	fclose(maps);
}

/* A test that fails must not leave the next without its counters or CPUs. */
static int clean_up(void **state)
{
	(void)state;
	unmap_device();
	closefrom(STDERR_FILENO + 1);
	for (int cpu = 1; sysconf(_SC_NPROCESSORS_ONLN) < sysconf(_SC_NPROCESSORS_CONF); cpu++)
		set_online(cpu, true);
	if (holds_max_rate)
		shell(0, "sysctl -w kernel.perf_cpu_time_max_percent=25");
	holds_max_rate = false;
	return 0;
}

void reload_module(const char *parameters)
{
	shell(0,
	      "{ [ ! -e /dev/pmuraw ] || rmmod $(cut -d' ' -f1 /proc/modules); } && dmesg -c >/dev/null && insmod /pmuraw.ko %s",
	      parameters);
}

void reload_module_adding(const char *parameters)
{
	char all[256];

	snprintf(all, sizeof(all), "$(cat /lab/params) %s", parameters);
	reload_module(all);
}

void set_model(const char *parameter, const char *value)
{
	char path[128];
	int fd;

	snprintf(path, sizeof(path), MODEL_PARAMETERS "%s", parameter);
	fd = open(path, O_WRONLY | O_CLOEXEC);
	assert_int_equal(write(fd, value, strlen(value)), strlen(value));
	close(fd);
}

int main(int argc, char **argv)
{
	/* Under "make coverage", an orderly exit would add a million instructions. */
	if (argc > 2 && run_workload(argv[1], argv + 2))
		_exit(0);
	expect_missing(getenv("PMURAW_TEST_MISSING"));
	return run_tests_named(argv + 1, clean_up);
}
