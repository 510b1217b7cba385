// SPDX-License-Identifier: GPL-2.0-or-later
/* The production module beside Linux's own driver and the NMI watchdog, on an emulated PMU. */
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "guest/common/sampling.h"

#define COMPARE "pmuraw compare --json "
#define WATCHDOG "/proc/sys/kernel/nmi_watchdog"

static bool is_intel(void)
{
	return strstr(shell(0, "grep -m1 vendor_id /proc/cpuinfo"), "Intel");
}

static int free_general_counters(void)
{
	return __builtin_popcount((uint32_t)strtoull(
		string_at(shell_json(0, "pmuraw info --json"), "cpus.0.free"), NULL, 0));
}

/* For this thread, in user space. */
static int open_perf_event(uint64_t config, bool pinned)
{
	struct perf_event_attr attr = { .size = sizeof(attr),
					.type = PERF_TYPE_RAW,
					.config = config,
					.pinned = pinned,
					.exclude_kernel = 1 };
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);

	assert_true(fd >= 0);
	return fd;
}

static uint64_t read_perf_event(int fd)
{
	uint64_t count;

	assert_int_equal(read(fd, &count, sizeof(count)), sizeof(count));
	return count;
}

static pid_t start_command(const char *command)
{
	pid_t child = fork();

	if (!child)
		execlp("sh", "sh", "-c", command, NULL);
	return child;
}

TEST(x86_sharing, stat_record_and_compare_are_raw_beside_the_watchdog)
{
	json_t *result =
		shell_json(0, "pmuraw stat -j -o - -e cycles,instructions:u guest spin 1000000");

	assert_string_equal(shell(0, "cat " WATCHDOG), "1\n");
	assert_string_equal(string_at(result, "backend"), "raw");
	assert_string_equal(string_at(result, "counts.0.state"), "simulated");
	assert_int_equal(integer_at(result, "counts.1.value") / MILLION, 2);
	assert_string_equal(string_at(shell_json(0, "pmuraw info --json"), "cpus.0.mode"),
			    "shared");
	assert_contains(
		shell(0, "pmuraw stat -o /dev/null -a -e branches pmuraw status | grep branches"),
		"pmuraw");

	result = shell_json(0,
			    "pmuraw record --json -e instructions:u -c 100000 guest spin 5000000");
	assert_string_equal(string_at(result, "events.0.backend"), "raw");
	assert_in_range(integer_at(result, "events.0.samples"), 100, 103);

	assert_string_equal(shell(0, "pmuraw compare sh -c 'echo -n ran >&2' 2>&1 >/dev/null"),
			    "ran");
	result = shell_json(0, COMPARE "-e instructions:u,branches:u --workload loop:20000");
	assert_true(json_is_true(at(result, "rows.1.same_run")));
	assert_int_equal(integer_at(result, "rows.1.raw"), 20000);
	assert_int_equal(integer_at(result, "rows.1.perf"), 20000);
}

TEST(x86_sharing, swapping_exchanges_the_counters)
{
	json_t *sides = at(shell_json(0, COMPARE), "rows.0.sides");
	int64_t raw = integer_at(sides, "raw.counter"), perf = integer_at(sides, "perf.counter");

	assert_int_not_equal(raw, perf);
	sides = at(shell_json(0, COMPARE "--swap"), "rows.0.sides");
	assert_int_equal(integer_at(sides, "raw.counter"), perf);
	assert_int_equal(integer_at(sides, "perf.counter"), raw);
}

/* A pinned event is given its counter first. */
TEST(x86_sharing, a_count_follows_its_counter_when_perf_moves_it)
{
	struct counting counting = start_counting("instructions:u", THIS_THREAD);
	int first = total(&counting, 0)->counter, event;
	uint64_t before = pmuraw_session_value(counting.session, 0);

	spin(MILLION);
	event = open_perf_event(0xc0, true);
	spin(MILLION);
	assert_in_range(pmuraw_session_value(counting.session, 0) - before, 4 * MILLION,
			4 * MILLION + 1000);
	assert_int_not_equal(total(&counting, 0)->counter, first);
	assert_exact(&counting, 0);
	close(event);
	end_counting(&counting);
}

TEST(x86_sharing, a_pinned_event_takes_a_counter_and_the_count_says_so)
{
	int count = free_general_counters(), event, marked = 0;
	struct counting counting =
		start_counting(raw_instructions(count + is_intel(), ":u"), on_cpus("0"));
	struct counting more;

	assert_int_equal(try_counting(&more, "instructions:u", THIS_THREAD), -EBUSY);
	end_counting(&more);
	event = open_perf_event(0xc0, true);
	spin(MILLION);
	assert_true(read_perf_event(event) >= 2 * MILLION);
	close(event);

	for (size_t i = 0; i < pmuraw_events_count(counting.events); i++) {
		assert_false(total(&counting, i)->state & PMURAW_DISTURBED);
		marked += !!(total(&counting, i)->state & PMURAW_LOST);
	}
	assert_int_not_equal(marked, 0);

	/* By the next poll, each event has a counter again. */
	spin(10 * MILLION);
	for (size_t i = 0; i < pmuraw_events_count(counting.events); i++)
		assert_int_equal(count_extra(&counting, i, spin, MILLION), 2 * MILLION);
	end_counting(&counting);
}

/* The sampler is stopped and started while one of its events has no counter. */
TEST(x86_sharing, sampling_goes_on_when_perf_returns_a_counter)
{
	int count = free_general_counters() + is_intel();
	struct sampler_run run;
	int event;

	start_sampling(&run, raw_instructions(count, ":u"), on_cpus("0"),
		       SAMPLING(.period = 10 * MILLION));
	event = open_perf_event(0xc0, true);
	spin(10 * MILLION);
	assert_ok(pmuraw_sampler_stop(run.sampler) || pmuraw_sampler_start(run.sampler));
	close(event);
	assert_lost_events_sample_again(&run);
	end_sampling(&run);
}

TEST(x86_sharing, counts_stay_exact_beside_perf)
{
	static const char *const commands[] = {
		"exec perf stat -o /dev/null -e rc0,rc0,rc0,rc0,rc0,rc0,rc0,rc0,rc0 guest spin 30000000",
		"exec perf record " PERF_QUICKLY
		" -o /dev/null -a -e instructions -c 300000 guest spin 30000000",
	};

	for (size_t i = 0; i < LENGTH(commands); i++) {
		struct counting counting = start_counting("instructions:u,rc0:u", THIS_THREAD);
		pid_t perf = start_command(commands[i]);
		int status;

		while (!waitpid(perf, &status, WNOHANG))
			for (size_t event = 0; event < 2; event++)
				assert_exact(&counting, event);
		assert_int_equal(status, 0);
		end_counting(&counting);
	}
}

/* Perf stops the event, and would start it again at its next tick, after we have. */
TEST(x86_sharing, sampling_survives_perfs_throttling)
{
	char *rate = strdup(shell(0, "cat /proc/sys/kernel/perf_event_max_sample_rate"));
	json_t *result;

	shell(0, "echo 1000 >/proc/sys/kernel/perf_event_max_sample_rate");
	result = shell_json(
		0, "pmuraw record --json -e instructions:u -c 50000 sh -c "
		   "'for i in 1 2 3 4 5 6 7 8; do guest spin 2000000 & done; wait' 2>/dev/null");
	shell(0, "echo '%d' >/proc/sys/kernel/perf_event_max_sample_rate", atoi(rate));
	free(rate);
	assert_true(integer_at(result, "events.0.throttles") > 0);
	assert_true(integer_at(result, "events.0.samples") > 12);
}

/* Every counter is overwritten, and overflows. */
static void run_sequences(int times)
{
	shell(0,
	      "pmuraw validate --quick -r %d x86.counter.bits x86.counter.every x86.counter.carry",
	      times);
}

TEST(x86_sharing, a_sequence_leaves_perf_and_the_watchdog_as_they_were)
{
	char *selects = strdup(shell(0, "pmuraw regs | grep -E 'EVTSEL|CTRL|CTL'"));
	struct perf_event_attr attr = {
		.size = sizeof(attr), .type = PERF_TYPE_RAW, .config = 0xc0, .exclude_kernel = 1
	};
	struct counting counting;
	uint64_t ours, perfs;
	int event;

	run_sequences(1);
	assert_string_equal(shell(0, "pmuraw regs | grep -E 'EVTSEL|CTRL|CTL'"), selects);
	free(selects);

	counting = start_counting("instructions:u", on_cpus("0"));
	event = (int)syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0);
	run_sequences(2);
	perfs = read_perf_event(event);
	ours = pmuraw_session_value(counting.session, 0);
	assert_in_range(ours - perfs, 0, 10000);
	assert_int_equal(total(&counting, 0)->state & PMURAW_INEXACT, 0);
	close(event);
	end_counting(&counting);
}

/* Overflows are pending as sequences begin, and must still reach perf. */
TEST(x86_sharing, perf_samples_on_through_sequences)
{
	const char *samples;

	shell(0,
	      "perf record " PERF_QUICKLY " -o /tmp/beside -a -e cycles -c 400000 sh -c "
	      "'pmuraw validate --quick -r 3 x86.counter x86.select >/dev/null && guest spin 10000000'");
	samples = shell(0, "perf script " PERF_NO_KALLSYMS
			   " -i /tmp/beside -F ip,sym | grep -c ' spin$'");
	/* The loop lasts for 50 periods. What the kernel runs in between shifts them. */
	assert_in_range(atoi(samples), 45, 55);
}

TEST(x86_sharing, validate_runs_its_checks)
{
	const char *text = shell(
		0,
		"pmuraw validate --quick --tap x86.counter x86.select x86.interrupt events.perf");

	assert_contains(text, "events.perf.instructions");
	for (const char *line = text; (line = strstr(line, "SKIP")); line++)
		assert_false(is_intel());
	assert_string_equal(
		shell(1,
		      "pmuraw validate --quick --tap x86.counter.every x86.interrupt events.perf | grep SKIP"),
		"");
}

TEST(x86_sharing, doctor_has_only_a_note_on_the_watchdog)
{
	json_t *finding, *findings = at(shell_json(0, "pmuraw doctor --json"), "findings");
	size_t i, notes = 0;

	json_array_foreach(findings, i, finding) {
		assert_string_not_equal(string_at(finding, "id"), "counters-held");
		notes += !strcmp(string_at(finding, "id"), "nmi-watchdog") &&
			 !strcmp(string_at(finding, "severity"), "note");
	}
	assert_int_equal(notes, 1);
}

TEST(x86_sharing, without_the_watchdog_the_first_to_come_decides)
{
	struct counting counting;
	int event;

	shell(0, "echo 0 >" WATCHDOG);
	counting = start_counting("cpu/event=0xc0,counter=1/u", THIS_THREAD);
	assert_int_equal(total(&counting, 0)->mode, PMURAW_MODE_OWNER);
	assert_contains(shell(0, "perf stat -e instructions true 2>&1; true"), "busy");
	assert_exact(&counting, 0);
	end_counting(&counting);

	event = open_perf_event(0xc0, false);
	counting = start_counting("instructions:u", THIS_THREAD);
	assert_int_equal(total(&counting, 0)->mode, PMURAW_MODE_SHARED);
	close(event);
	assert_exact(&counting, 0);
	end_counting(&counting);

	assert_true(json_is_true(at(shell_json(0, COMPARE), "rows.0.same_run")));
	assert_string_equal(shell(1, "pmuraw validate --quick --tap events.perf | grep SKIP"), "");
	shell(0, "echo 1 >" WATCHDOG);
}

/* Perf zeroes the counters that it has left at the next switch to another address space. */
TEST(x86_sharing, with_rdpmc_open_to_all_an_owner_keeps_its_counters)
{
	struct sampler_run run;

	shell(0, "echo 0 >" WATCHDOG "; echo 2 >/sys/bus/event_source/devices/cpu/rdpmc");
	start_sampling(&run, "instructions:u", on_cpus("0"), SAMPLING(.period = 10 * MILLION));
	end_sampling(&run);

	close(open_perf_event(0xc0, false));
	start_sampling(&run, "instructions:u", on_cpus("0"), SAMPLING(.period = 10 * MILLION));
	shell(0, "guest spin 27000000");
	finish_sampling(&run);
	shell(0, "echo 1 >" WATCHDOG "; echo 1 >/sys/bus/event_source/devices/cpu/rdpmc");
	assert_int_equal(run.first->state & (PMURAW_INEXACT | PMURAW_NO_INTERRUPT), 0);
	assert_int_equal(run.first->delivered, 5);
	end_sampling(&run);
}

TEST(x86_sharing_intel, the_sides_take_turns_on_the_one_counter_of_ref_cycles)
{
	json_t *result = shell_json(0, COMPARE "-e ref-cycles:u");

	assert_false(json_is_true(at(result, "rows.0.same_run")));
	assert_int_equal(integer_at(result, "rows.0.sides.raw.counter"), 34);
	assert_true(integer_at(result, "rows.0.perf") > 0);
}

/* Perf has one register, and gives ours the other, whose event has another number. */
TEST(x86_sharing_intel, offcore_events_get_a_register_each)
{
	struct pmuraw_target through_perf = on_cpus("0");
	struct counting theirs, ours, third;

	through_perf.backend = PMURAW_BACKEND_PERF;
	theirs = start_counting("cpu/event=0xb7,umask=1,offcore_rsp=0x10001/", through_perf);
	ours = start_counting("cpu/event=0xb7,umask=1,offcore_rsp=0x10002/", on_cpus("0"));
	assert_int_equal(try_counting(&third, "cpu/event=0xb7,umask=1,offcore_rsp=0x10004/",
				      on_cpus("0")),
			 -EBUSY);
	end_counting(&third);

	assert_contains(shell(0, "pmuraw regs MSR_1A7"), "10002");
	assert_int_equal(total(&ours, 0)->state & PMURAW_INEXACT, 0);
	end_counting(&ours);
	end_counting(&theirs);
}

TEST(x86_sharing_intel, a_counter_on_which_perf_would_count_nothing_is_refused)
{
	struct counting counting;

	assert_int_equal(try_counting(&counting, "cpu/event=0xc4,counters=0x4/", THIS_THREAD),
			 -EBUSY);
	assert_contains(pmuraw_error(), "owner mode");
	end_counting(&counting);
}

/* The period is then 2^30, so perf reloads the counter twice. */
TEST(x86_sharing_narrow, a_count_is_exact_across_perfs_reloads)
{
	struct counting counting = start_counting("instructions:u", THIS_THREAD);

	assert_int_equal(count_extra(&counting, 0, spin, 1100 * MILLION), 2200 * MILLION);
	assert_int_equal(total(&counting, 0)->wraps, 2);
	assert_int_equal(total(&counting, 0)->interrupts, 2);
	assert_int_equal(total(&counting, 0)->state & PMURAW_INEXACT, 0);
	end_counting(&counting);
}

TEST(x86_noise, compare_allows_one_instruction_for_each_interrupt)
{
	json_t *result = shell_json(0, COMPARE "--workload loop:20000000");

	assert_in_range(integer_at(result, "rows.0.raw") - 40 * MILLION, 5,
			integer_at(result, "rows.0.interrupts"));
	assert_true(integer_at(result, "rows.0.interrupts") < 30);
	shell(1, "pmuraw compare --workload loop:20000000 --expect 39999950");
	shell(1, "pmuraw compare --workload loop:20000000 --expect 40000050");
	shell(0, "pmuraw compare --workload loop:20000000 -e branches:u -r 1 --backend raw");
}

/* Each run then has several interrupts, and a longer one has more. */
TEST(x86_noise_sharing, validate_allows_one_instruction_for_each_interrupt)
{
	assert_contains(shell(0, "perf record " PERF_QUICKLY
				 " -o /dev/null -a -e instructions:u -c 12000 "
				 "pmuraw validate events.instructions.loop"),
			" 1 passed");
}

TEST(x86_sharing_smp, a_count_and_samples_go_on_after_hotplug)
{
	struct counting counting = start_counting("instructions:u", THIS_THREAD);
	struct sampler_run run;

	start_sampling(&run, "instructions:u", THIS_THREAD, SAMPLING(.period = MILLION));
	set_online(1, false);
	set_online(1, true);
	pin(1);
	assert_exact(&counting, 0);
	assert_int_equal(count_on(&counting, 0, 1)->mode, PMURAW_MODE_SHARED);
	spin(10 * MILLION);
	finish_sampling(&run);
	unpin();
	/* A third of them are of assert_exact(). */
	assert_int_equal(run.first->delivered, 30);
	end_sampling(&run);
	end_counting(&counting);
}

TEST(x86_sharing_smp, compare_matches_on_every_cpu)
{
	json_t *row, *rows = at(shell_json(0, COMPARE "-a --workload loop:100000"), "rows");
	size_t i;

	assert_int_equal(json_array_size(rows), sysconf(_SC_NPROCESSORS_ONLN));
	json_array_foreach(rows, i, row) {
		assert_string_equal(string_at(row, "sides.raw.mode"), "shared");
		assert_int_equal(integer_at(row, "raw"), 200000);
		assert_int_equal(integer_at(row, "perf"), 200000);
	}
}
