// SPDX-License-Identifier: GPL-2.0-or-later
/* PEBS and IBS of the production module, beside Linux's own driver on an emulated PMU. */
#include <linux/perf_event.h>
#include <pmuraw-sample.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "guest/guest.h"

#define PERIOD 100000
/* Forty periods and a half. */
#define ROUNDS 2025000
#define SAMPLES 40
#define PERF_PAGES 16
#define WATCHDOG "/proc/sys/kernel/nmi_watchdog"

struct sampling_run {
	struct pmuraw_machine *machine;
	struct pmuraw_events *events;
	struct pmuraw_sampler *sampler;
};

struct findings {
	unsigned int in_spin, state;
	enum pmuraw_mode mode;
};

static struct sampling_run start_sampling(const char *event, struct pmuraw_target target)
{
	struct pmuraw_sampling sampling = { .size = sizeof(sampling), .period = PERIOD };
	struct sampling_run run;

	target.size = sizeof(target);
	target.backend = PMURAW_BACKEND_RAW;
	assert_ok(pmuraw_machine_open(&run.machine));
	assert_ok(pmuraw_events_new(run.machine, &run.events));
	assert_ok(pmuraw_events_parse(run.events, event));
	assert_ok(pmuraw_sampler_open(pmuraw_events_array(run.events), 1, &target, &sampling,
				      &run.sampler));
	assert_ok(pmuraw_sampler_start(run.sampler));
	return run;
}

/* Each sample must come with the hardware's own record. */
static struct findings end_sampling(struct sampling_run *run)
{
	const struct pmuraw_record *record;
	struct findings found = { 0 };

	assert_ok(pmuraw_sampler_stop(run->sampler));
	while (pmuraw_sampler_next(run->sampler, &record) > 0) {
		if (record->kind != PMURAW_RECORD_SAMPLE)
			continue;
		assert_true(record->exact && record->hardware_size);
		found.in_spin += is_in_spin(record->pc);
	}
	assert_int_equal(pmuraw_sampler_event(run->sampler, 0)->lost, 0);
	found.state = pmuraw_sampler_event(run->sampler, 0)->state & ~PMURAW_SIMULATED;
	found.mode = pmuraw_sampler_event(run->sampler, 0)->mode;
	pmuraw_sampler_close(run->sampler);
	pmuraw_events_free(run->events);
	pmuraw_machine_close(run->machine);
	return found;
}

/* A sampling event of perf's own, whose samples have only their PC. */
struct perf_run {
	int fd;
	struct perf_event_mmap_page *page;
};

static struct perf_run start_perf(struct perf_event_attr attr, pid_t pid, int cpu)
{
	struct perf_run run;

	attr.size = sizeof(attr);
	attr.sample_type = PERF_SAMPLE_IP;
	attr.disabled = 1;
	run.fd = (int)syscall(SYS_perf_event_open, &attr, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	assert_true(run.fd >= 0);
	run.page =
		mmap(NULL, (PERF_PAGES + 1) * 4096, PROT_READ | PROT_WRITE, MAP_SHARED, run.fd, 0);
	assert_true(run.page != MAP_FAILED);
	assert_int_equal(ioctl(run.fd, PERF_EVENT_IOC_ENABLE, 0), 0);
	return run;
}

/* Returns how many of its samples are in spin(). */
static unsigned int end_perf(const struct perf_run *run)
{
	const char *data = (const char *)run->page + run->page->data_offset;
	unsigned int in_spin = 0;

	assert_int_equal(ioctl(run->fd, PERF_EVENT_IOC_DISABLE, 0), 0);
	for (uint64_t at = 0; at < run->page->data_head;) {
		const struct perf_event_header *header = (const void *)(data + at);

		if (header->type == PERF_RECORD_SAMPLE)
			in_spin += is_in_spin(*(const uint64_t *)(header + 1));
		at += header->size;
	}
	munmap(run->page, (PERF_PAGES + 1) * 4096);
	close(run->fd);
	return in_spin;
}

static void assert_samples_spin(const char *event, enum pmuraw_mode mode)
{
	struct sampling_run run = start_sampling(event, THIS_THREAD);
	struct findings found;

	spin(ROUNDS);
	found = end_sampling(&run);
	assert_int_equal(found.in_spin, SAMPLES);
	assert_int_equal(found.state, 0);
	assert_int_equal(found.mode, mode);
}

static json_t *record(const char *options, const char *command, const char *mode)
{
	json_t *result = shell_json(0, "pmuraw record --json %s %s", options, command);

	assert_string_equal(string_at(result, "events.0.backend"), "raw");
	assert_string_equal(string_at(result, "events.0.mode"), mode);
	assert_true(integer_at(result, "events.0.samples") >= 5);
	assert_int_equal(integer_at(result, "events.0.undecoded"), 0);
	assert_int_equal(integer_at(result, "events.0.lost"), 0);
	return result;
}

/* The loop has one load, so its PC has one name, and so has what it loads. */
static void assert_places_loads(const char *mode)
{
	record("-e cpu/mem-loads,ldlat=30/u -c 1000", "guest load 200000", mode);
	shell(0, "perf mem report --stdio --sort sym,symbol_daddr | grep 'read_table.*] table'");
	assert_string_equal(shell(0, "perf script -F ip,sym | grep read_table | sort -u | wc -l"),
			    "1\n");
	assert_contains(shell(0, "perf script -F data_src"), " hit");
}

/* Of the cores that these tests run on, only Haswell is older than format 3. */
static bool is_haswell(void)
{
	return integer_at(shell_json(0, "pmuraw info --json"), "cpus.0.x86.pebs.format") == 2;
}

/* Intel's list has the event on counter 3 alone, and Linux's driver puts it on the first free one. */
static void assert_leaves_loads_to_perf(void)
{
	json_t *result = shell_json(
		0, "pmuraw record --json -e cpu/mem-loads,ldlat=30/u -c 1000 guest load 200000");

	assert_string_equal(string_at(result, "events.0.backend"), "perf");
	assert_contains(string_at(result, "events.0.fallback"), "needs owner mode");
}

TEST(x86_shared_pebs, samples_with_the_watchdog_on)
{
	assert_string_equal(shell(0, "cat " WATCHDOG), "1\n");
	assert_samples_spin("instructions:upp", PMURAW_MODE_SHARED);
	assert_samples_spin("instructions:uppp", PMURAW_MODE_SHARED);
	assert_samples_spin("cycles:upp", PMURAW_MODE_SHARED);
	assert_samples_spin("cycles:uppp", PMURAW_MODE_SHARED);
	if (is_haswell())
		assert_leaves_loads_to_perf();
	else
		assert_places_loads("shared");
}

TEST(x86_shared_pebs, the_default_frequency_and_call_chains_work_in_the_kernel_too)
{
	json_t *result =
		record("-g -e cycles:pp", "dd if=/dev/zero of=/dev/null count=30000", "shared");

	assert_int_equal(json_array_size(at(result, "events.0.states")), 1);
	assert_contains(shell(0, "perf script -F ip,sym"), "vfs_read");
}

/* Many of these records come while the module holds NMIs off, or is about to throttle. */
TEST(x86_shared_pebs, a_flood_is_throttled_and_spoils_no_later_session)
{
	json_t *result = shell_json(0, "pmuraw record --json -e instructions:kpp -c 200 true");

	assert_string_equal(string_at(result, "events.0.mode"), "shared");
	assert_true(integer_at(result, "events.0.throttles") > 0);
	assert_int_equal(integer_at(result, "events.0.undecoded"), 0);
	assert_samples_spin("instructions:upp", PMURAW_MODE_SHARED);
}

/* The two have records of different sizes in mind, and perf's would wait in the buffer. */
TEST(x86_shared_pebs, perfs_own_pebs_loses_nothing_beside_ours)
{
	const struct perf_event_attr attr = { .config = PERF_COUNT_HW_INSTRUCTIONS,
					      .sample_period = 310007,
					      .precise_ip = 2,
					      .exclude_kernel = 1 };
	struct perf_run theirs = start_perf(attr, 0, -1);

	assert_samples_spin("instructions/pebs_memory/upp", PMURAW_MODE_SHARED);
	assert_int_equal(end_perf(&theirs), 2 * ROUNDS / 310007);
}

TEST(x86_shared_pebs, kvm_may_come_and_stay)
{
	const char *obstacle = is_haswell() ? "format 3" : "shared mode";
	struct sampling_run run = start_sampling("instructions:upp", THIS_THREAD);
	struct findings found;

	shell(0, "for module in /lib/modules/*.ko; do insmod $module || exit; done");
	spin(ROUNDS);
	found = end_sampling(&run);
	assert_in_range(found.in_spin, SAMPLES, SAMPLES + 1);
	assert_int_equal(found.state, 0);

	shell(0, "echo 0 >" WATCHDOG);
	assert_true(
		json_is_null(at(shell_json(0, "pmuraw info --json"), "cpus.0.x86.pebs.obstacle")));
	assert_samples_spin("instructions:upp", PMURAW_MODE_SHARED);
	assert_contains(shell(3, "pmuraw record -c 9999 -e cycles/pebs_records=4/pp true 2>&1"),
			obstacle);
	shell(0, "echo 1 >" WATCHDOG " && rmmod $(ls -r /lib/modules)");
}

TEST(x86_shared_pebs, validate_and_doctor_are_content)
{
	assert_contains(shell(0, "pmuraw validate --quick pebs"), " 0 failed");
	assert_null(strstr(shell(0, "pmuraw doctor"), "pebs-"));
}

TEST(x86_isolated_pebs, owner_mode_samples_through_the_users_page_tables)
{
	shell(0, "grep -w pti /proc/cpuinfo");
	shell(0, "echo 0 >" WATCHDOG);
	assert_samples_spin("instructions:upp", PMURAW_MODE_OWNER);
	assert_samples_spin("instructions/pebs_records=8/upp", PMURAW_MODE_OWNER);
	assert_places_loads("owner");

	/* Perf takes its page back. */
	shell(0, "echo 1 >" WATCHDOG);
	assert_samples_spin("instructions:upp", PMURAW_MODE_SHARED);
}

TEST(x86_unlocked_pebs, perfmon_6_is_shared_even_while_perf_is_idle)
{
	shell(0, "echo 0 >" WATCHDOG);
	assert_samples_spin("instructions:upp", PMURAW_MODE_SHARED);
	record("-e cycles/pebs_gprs/upp -c 50000 --raw raw.bin", "guest spin 300000", "shared");
	assert_contains(shell(0, "pmuraw decode --pebs %d raw.bin",
			      (int)integer_at(shell_json(0, "pmuraw info --json"),
					      "cpus.0.x86.pebs.format")),
			" r15=0x");
	shell(0, "echo 1 >" WATCHDOG);
}

TEST(x86_undriven_pebs, a_driver_that_lacks_architectural_pebs_is_named)
{
	const char *text = shell(3, "pmuraw record -e cycles:pp true 2>&1");

	assert_contains(text, "architectural PEBS");
	assert_contains(text, "Nor can perf_event");
	assert_contains(shell(0, "pmuraw doctor; true"), "pebs-architectural");
}

static uint32_t type_of(const char *pmu)
{
	return (uint32_t)strtoul(shell(0, "cat /sys/bus/event_source/devices/%s/type", pmu), NULL,
				 10);
}

/* An event of PT, even one that never traces, sets perf's NMI handler to work without a DS area. */
TEST(x86_traced_pebs, pt_may_start_while_the_kernel_is_sampled_in_owner_mode)
{
	struct perf_event_attr attr = { .type = type_of("intel_pt"),
					.size = sizeof(attr),
					.disabled = 1 };
	struct sampling_run run;
	struct findings found;
	int fd;

	shell(0, "echo 0 >" WATCHDOG);
	run = start_sampling("instructions:upp", THIS_THREAD);
	fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	assert_true(fd >= 0);
	spin(ROUNDS);
	found = end_sampling(&run);
	assert_int_equal(found.in_spin, SAMPLES);
	assert_int_equal(found.state, 0);
	assert_int_equal(found.mode, PMURAW_MODE_OWNER);

	/* These periods end between the module's handler and perf's. */
	for (int period = 50; period <= 400; period *= 2) {
		char options[64];

		snprintf(options, sizeof(options), "-e instructions:kpp -c %d", period);
		record(options, "true", "owner");
	}
	close(fd);
	shell(0, "echo 1 >" WATCHDOG);
}

static struct perf_event_attr ibs_attr(void)
{
	return (struct perf_event_attr){ .type = type_of("ibs_op"), .sample_period = PERIOD };
}

/* IBS counts the kernel's cycles too, so a few of its periods end there. */
static void assert_ibs_samples(void)
{
	struct sampling_run run = start_sampling("ibs_op//u", THIS_THREAD);
	struct findings found;

	spin(ROUNDS);
	found = end_sampling(&run);
	assert_in_range(found.in_spin, SAMPLES - 4, SAMPLES + 4);
	assert_int_equal(found.state, 0);
}

TEST(x86_shared_ibs, samples_with_the_watchdog_on_before_and_after_perf)
{
	struct perf_run theirs;
	json_t *result;

	assert_string_equal(shell(0, "cat " WATCHDOG), "1\n");
	assert_ibs_samples();
	theirs = start_perf(ibs_attr(), -1, 0);
	assert_contains(shell(3, "pmuraw record --backend raw -e ibs_op// true 2>&1"), "uses IBS");
	spin(ROUNDS);
	/* Given a frequency, Linux would start IBS with a shorter period than AMD allows. */
	result = shell_json(0, "pmuraw record --json -a -e ibs_op// -c 200000 true");
	assert_string_equal(string_at(result, "events.0.backend"), "perf");
	assert_contains(string_at(result, "events.0.fallback"), "uses IBS");
	assert_true(end_perf(&theirs) >= SAMPLES - 4);
	assert_ibs_samples();
	record("-e cycles:pp -c 200000", "guest spin 2000000", "owner");
	record("-e ibs_fetch// -c 200000", "guest spin 2000000", "owner");
}

/* Reading the counter holds NMIs off, so some of these samples have to wait. */
TEST(x86_shared_ibs, a_sample_that_waits_is_kept_from_perfs_handler)
{
	struct sampling_run run = start_sampling("ibs_op//", THIS_THREAD);

	for (int i = 0; i < 3000; i++) {
		assert_ok(pmuraw_sampler_stop(run.sampler));
		assert_ok(pmuraw_sampler_start(run.sampler));
	}
	assert_int_equal(end_sampling(&run).state & ~PMURAW_THROTTLED, 0);
}

TEST(x86_shared_ibs, perf_takes_it_over_even_with_the_same_settings)
{
	struct perf_event_attr attr = ibs_attr();
	struct sampling_run run = start_sampling("ibs_op//", on_cpus("0"));
	struct perf_run theirs;

	/* After a sample, the unit is set to a whole period, as perf sets it. */
	spin(PERIOD);
	theirs = start_perf(attr, -1, 0);
	spin(ROUNDS / 2);
	assert_int_equal(end_sampling(&run).state & PMURAW_DISTURBED, PMURAW_DISTURBED);
	spin(ROUNDS / 2);
	assert_true(end_perf(&theirs) >= SAMPLES - 4);
}
