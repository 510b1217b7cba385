// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Linux's own driver and stock perf judge the model beneath the kernel, and pmuraw's decoding.
 * The scenarios give it steady=1, so that each word of the table always has the same latency.
 */
#include <linux/perf_event.h>

#include "guest/guest.h"

#define WATCHDOG "/proc/sys/kernel/nmi_watchdog"
#define PERIOD 100003
#define WORDS LENGTH(table)
/* The fields of data_src from mem_lvl_num on, which older kernels leave empty for some events. */
#define NEWER_FIELDS (~UINT64_C(0) << 33)

struct access {
	uint64_t source, weight, ip;
};

static int64_t number_from(const char *output)
{
	char *end;
	int64_t number = strtoll(output, &end, 10);

	assert_ptr_not_equal(end, output);
	return number;
}

static bool has_ibs(void)
{
	return !access("/sys/bus/event_source/devices/ibs_op", F_OK);
}

TEST(x86_probe, linuxs_driver_finds_the_counters_that_ours_does)
{
	json_t *info = shell_json(0, "pmuraw info --json");

	assert_contains(shell(0, "dmesg | grep -A9 'Performance Events:'"), " PMU driver.");
	shell(1, "dmesg | grep -E 'Firmware Bug|Broken PMU|no PEBS|consider updating microcode'");
	assert_int_equal(
		number_from(
			shell(0, "dmesg | sed -n 's/.*[.] generic [a-z]*: *\\([0-9]*\\)$/\\1/p'")),
		__builtin_popcount(
			(uint32_t)strtoull(string_at(info, "cpus.0.implemented"), NULL, 16)));
	assert_true(json_is_true(at(info, "provenance.module.simulated")));
}

static int64_t perf_count(const char *event, uint64_t rounds)
{
	/* On a hybrid, the first line is for the first CPU's type of core. */
	return number_from(
		shell(0, "taskset 1 perf stat -x, -e %s guest spin %ju 2>&1", event, rounds));
}

/* Both numbers have as many digits, so the rest of the program is the same. */
static int64_t count_of_a_million_rounds(const char *event)
{
	return perf_count(event, 2 * MILLION) - perf_count(event, MILLION);
}

TEST(x86_probe, perf_stat_is_exact)
{
	assert_int_equal(count_of_a_million_rounds("instructions:u"), 2 * MILLION);
	assert_int_equal(count_of_a_million_rounds("cycles:u"), 2 * MILLION);
	assert_int_equal(count_of_a_million_rounds("branches:u"), MILLION);
}

TEST(x86_linux, the_levels_add_up)
{
	const char *counts =
		shell(0, "perf stat -x, -e '{instructions:u,instructions:k,instructions}' "
			 "guest spin 1000000 2>&1 | cut -d, -f1");
	char *rest;
	int64_t user = strtoll(counts, &rest, 10), kernel = strtoll(rest, &rest, 10);

	assert_true(user > 2 * (int64_t)MILLION && kernel > 0);
	/* Without a global control, AMD's counters start and stop one after another. */
	assert_in_range(llabs(number_from(rest) - user - kernel), 0, has_ibs() ? kernel / 20 : 0);
}

/* IBS has no filter for levels, and old kernels let it follow no task. */
static const char *perf_target(void)
{
	return has_ibs() ? "-a" : "";
}

static void assert_perf_samples_spin(const char *event)
{
	shell(0,
	      "taskset 1 perf record " PERF_QUICKLY
	      " -o perf.data %s -e %s -c %d guest spin 5000000",
	      perf_target(), event, PERIOD);
	/* The handlers' own cycles count too, and bring the next sample forward. */
	assert_in_range(number_from(shell(0, "perf script " PERF_NO_KALLSYMS
					     " -F ip,sym | grep -c ' spin$'")),
			10 * MILLION / PERIOD - 3, kernel_is_fast() ? 115 : 300);
}

TEST(x86_probe, perf_record_samples_once_a_period)
{
	assert_perf_samples_spin("cycles");
	assert_perf_samples_spin("cycles:pp");
	/* The top bit but one of "misc" says that the IP is exact. Before Haswell that takes LBR. */
	assert_contains(shell(0, "perf report " PERF_NO_KALLSYMS
				 " -D | grep -o 'SAMPLE(IP, 0x4002)' | uniq"),
			"SAMPLE");
}

/* By word of the table. Without address randomisation it is in the same place in each process. */
static void read_loads(const char *file, struct access loads[WORDS])
{
	const char *line =
		shell(0,
		      "perf script " PERF_NO_KALLSYMS " -i %s -F addr,data_src,weight,ip,sym | "
		      "awk '$NF == \"read_table\" { print $1, $2, $(NF - 2), $(NF - 1) }'",
		      file);

	for (char *rest; *line; line = rest + 1) {
		uint64_t offset = strtoull(line, &rest, 16) - (uintptr_t)table;
		struct access load;

		load.source = strtoull(rest, &rest, 16);
		load.weight = strtoull(rest, &rest, 10);
		load.ip = strtoull(rest, &rest, 16);
		if (offset < sizeof(table))
			loads[offset / sizeof(*table)] = load;
	}
}

/*
 * IBS tags any instruction, so it needs more of them to find as many loads. To reach each word,
 * samples must be an odd number of loads apart, and Skylake takes the one after the overflow.
 * Where a sample takes long, so must the period, or sampling would be throttled.
 */
static const char *loading(void)
{
	if (has_ibs())
		return "-c 20011 guest load 12000000";
	if (strstr(shell(0, "cat /sys/devices/cpu/caps/pmu_name"), "skylake"))
		return kernel_is_fast() ? "-c 4002 guest load 1500000" :
					  "-c 40002 guest load 15000000";
	return kernel_is_fast() ? "-c 4001 guest load 1500000" : "-c 40001 guest load 15000000";
}

/* IBS cannot be asked for only one @kind of access. */
static void record_with_perf_mem(const char *kind, const char *rest)
{
	if (has_ibs())
		shell(0, "perf mem record " PERF_QUICKLY " -o theirs -a %s", rest);
	else
		shell(0, "perf mem -t %s record --ldlat 3 " PERF_QUICKLY " -o theirs --all-user %s",
		      kind, rest);
}

static void sample_loads_with_perf(struct access loads[WORDS])
{
	record_with_perf_mem("load", loading());
	read_loads("theirs", loads);
}

/* With the watchdog off, pmuraw has the PMU to itself and decodes the records on its own. */
static void record_raw(const char *event, const char *rest)
{
	json_t *result;

	shell(0, "echo 0 >" WATCHDOG);
	result = shell_json(0, "pmuraw record --json -o ours -e %s %s", event, rest);
	shell(0, "echo 1 >" WATCHDOG);
	assert_string_equal(string_at(result, "events.0.backend"), "raw");
}

/* What steady=1 makes of an address; see event_level() and event_latency() in the model. */
static void assert_is_load_of(const volatile uint64_t *word, const struct access *load)
{
	union perf_mem_data_src source = { .val = load->source };
	uint64_t draw = (uintptr_t)word / sizeof(*word) % 256;

	assert_int_equal(source.mem_op, PERF_MEM_OP_LOAD);
	if (draw >= 64) {
		assert_int_equal(source.mem_lvl, PERF_MEM_LVL_L1 | PERF_MEM_LVL_HIT);
		assert_int_equal(load->weight, has_ibs() ? 0 : 5);
	} else if (draw >= 32) {
		assert_int_equal(source.mem_lvl, PERF_MEM_LVL_L2 | PERF_MEM_LVL_HIT);
		assert_int_equal(load->weight, 14);
	} else {
		assert_int_equal(source.mem_lvl,
				 (draw >= 16 ? PERF_MEM_LVL_L3 : PERF_MEM_LVL_LOC_RAM) |
					 PERF_MEM_LVL_HIT);
		assert_int_equal(load->weight, (draw >= 16 ? 40 : 200) + 32 - draw);
	}
}

static void assert_loads_are_right(const struct access loads[WORDS])
{
	uint64_t ip = 0;
	size_t found = 0;

	for (size_t i = 0; i < WORDS; i++) {
		if (!loads[i].ip)
			continue;
		assert_is_load_of(&table[i], &loads[i]);
		ip = ip ?: loads[i].ip;
		assert_int_equal(loads[i].ip, ip);
		found++;
	}
	assert_in_range(found, 200, WORDS);
}

TEST(x86_linux, perf_mem_finds_each_words_source_and_latency)
{
	struct access loads[WORDS] = { 0 };

	sample_loads_with_perf(loads);
	assert_loads_are_right(loads);
}

TEST(x86_linux, so_does_pmuraw_through_perf_event)
{
	struct access loads[WORDS] = { 0 };

	shell(0, "pmuraw record --backend perf -o ours -e %s %s 2>&1",
	      has_ibs() ? "ibs_op/cnt_ctl=1/ -a" : "cpu/mem-loads,ldlat=3/u", loading());
	read_loads("ours", loads);
	assert_loads_are_right(loads);
}

static void assert_same_source(uint64_t theirs, uint64_t ours)
{
	assert_int_equal(theirs & NEWER_FIELDS ? ours : ours & ~NEWER_FIELDS, theirs);
}

TEST(x86_linux, both_drivers_decode_a_load_alike)
{
	struct access theirs[WORDS] = { 0 }, ours[WORDS] = { 0 };
	size_t in_both = 0;

	sample_loads_with_perf(theirs);
	record_raw(has_ibs() ? "ibs_op/cnt_ctl=1/u" : "cpu/mem-loads,ldlat=3/u", loading());
	read_loads("ours", ours);
	for (size_t i = 0; i < WORDS; i++) {
		if (!theirs[i].ip || !ours[i].ip)
			continue;
		assert_same_source(theirs[i].source, ours[i].source);
		assert_int_equal(ours[i].weight, theirs[i].weight);
		assert_int_equal(ours[i].ip, theirs[i].ip);
		in_both++;
	}
	assert_in_range(in_both, 100, WORDS);
}

/* The model's stores all hit, so each recording has one source for them. */
static uint64_t source_of_stores(const char *file)
{
	const char *sources = shell(0,
				    "perf script " PERF_NO_KALLSYMS
				    " -i %s -F data_src | awk '/OP STORE/ { print $1 }' | sort -u",
				    file);
	char *rest;
	uint64_t source = strtoull(sources, &rest, 16);

	assert_string_equal(rest, "\n");
	return source;
}

TEST(x86_linux, both_drivers_decode_a_store_alike)
{
	const char *storing = has_ibs() ? "-c 20011 guest dlopen 1" : "-c 1009 guest dlopen 1";

	record_with_perf_mem("store", storing);
	record_raw(has_ibs() ? "ibs_op//" : "cpu/mem-stores/u", storing);
	assert_same_source(source_of_stores("theirs"), source_of_stores("ours"));
}

TEST(x86_linux, results_are_marked_without_the_module_too)
{
	assert_contains(shell(0, "rmmod pmuraw; pmuraw stat -e instructions:u true 2>&1; "
				 "insmod /pmuraw.ko"),
			"Simulated: ");
}

TEST(x86_linux_smp, a_busy_cpu_adds_nothing_to_anothers_count)
{
	pid_t neighbour;
	int64_t count;

	pin(1);
	neighbour = start_neighbour();
	pin(0);
	count = count_of_a_million_rounds("instructions:u");
	stop_child(neighbour);
	unpin();
	assert_int_equal(count, 2 * MILLION);
}

/* The model retires one instruction in each cycle of four slots. */
TEST(x86_topdown, perf_finds_a_quarter_of_the_slots_retiring)
{
	const char *counts = shell(0, "perf stat -x, -e '{slots,topdown-retiring}:u' "
				      "guest spin 1000000 2>&1 | cut -d, -f1");
	char *rest;
	int64_t slots = strtoll(counts, &rest, 10);

	assert_in_range(slots, 8 * MILLION, 12 * MILLION);
	assert_int_equal(number_from(rest) * 100 / slots, 25);
}

/* The model's metrics are constant, so this shows nothing of how well they are restored. */
TEST(x86_topdown, perfs_group_keeps_its_slots_across_a_sequence)
{
	const char *counts = shell(
		0,
		"perf stat -a -x, -e '{slots,topdown-retiring}:u' sh -c \"guest spin 20000000 && pmuraw regs PMC0=0 >/dev/null 2>&1\" 2>&1 | cut -d, -f1");
	char *rest;
	int64_t slots = strtoll(counts, &rest, 10);

	assert_in_range(slots, 160 * MILLION, 200 * MILLION);
	assert_in_range(number_from(rest) * 100 / slots, 24, 25);
}

static int64_t count_nmis(void)
{
	return number_from(shell(0, "awk '$1 == \"NMI:\" { print $2 }' /proc/interrupts"));
}

/* With a threshold of one second, its period is a billion cycles. */
TEST(x86_watchdog, takes_an_nmi_each_period)
{
	int64_t before;

	assert_string_equal(shell(0, "cat " WATCHDOG), "1\n");
	shell(0, "echo 1 >/proc/sys/kernel/watchdog_thresh");
	before = count_nmis();
	spin(450 * MILLION);
	assert_int_equal(count_nmis(), before);
	spin(100 * MILLION);
	assert_int_equal(count_nmis(), before + 1);
	shell(0, "echo 10 >/proc/sys/kernel/watchdog_thresh");
}
