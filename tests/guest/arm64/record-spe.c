// SPDX-License-Identifier: GPL-2.0-or-later
/* pmuraw record with SPE, read back by the guest's perf. */
#include "guest/common/record.h"

#define SPE RECORD "-e arm_spe_0/load_filter=1,jitter=1/u -c 4096 "

/* Addresses are not randomized, so the table is where it is in this process. */
static int64_t loads_from_the_table(void)
{
	const char *text = shell(
		0,
		"perf script --itrace=M -F event,addr,ip,sym | sed -n '/ read_table$/s/.*memory://p'");
	int64_t count = 0;

	for (; *text; text = strchr(text, '\n') + 1, count++)
		assert_in_range(strtoull(text, NULL, 16), (uintptr_t)table,
				(uintptr_t)&table[LENGTH(table) - 1]);
	return count;
}

TEST(record_spe, perf_finds_the_symbols_and_addresses)
{
	json_t *result = shell_json(0, SPE "--raw /tmp/spe guest load 2000000");
	int64_t loads = loads_from_the_table();
	char row[64];

	assert_true(loads > 100);
	assert_int_equal(integer_at(result, "gaps"), 0);
	assert_int_equal(script_lines("--itrace=M -F comm,ip,sym", "guest .* read_table$"), loads);
	assert_int_equal(strtoll(shell(0, "wc -c </tmp/spe"), NULL, 10),
			 integer_at(result, "events.0.aux_bytes"));

	snprintf(row, sizeof(row), " %ld [.] read_table", loads);
	assert_contains(shell(0, "perf report --stdio -n --sort sym 2>&1 | tr -s ' '"), row);
	assert_contains(shell(0, "perf mem report --stdio 2>&1 | grep read_table"), "[.] table+0x");
	assert_contains(shell(0, "perf report --header-only | grep cpudesc"), "simulated");
	assert_contains(shell(0, "perf report --header-only"), "arm_spe_0 = ");
}

/* Without the index that ends a finished file, perf comes upon SPE's data as it reads. */
static void assert_perf_finds_every_load(const char *before, const char *input)
{
	int64_t loads = strtoll(
		shell(0, "%s pmuraw script --mem %s 2>/dev/null | grep -c 'load .* read_table'",
		      before, input),
		NULL, 10);

	assert_true(loads > 100);
	assert_int_equal(
		strtoll(shell(0, "%s perf script -i %s --itrace=M -F ip,sym | grep -c read_table",
			      before, input),
			NULL, 10),
		loads);
}

#define LOADS_FAR_APART "guest load 1000000; sleep 1; guest load 1000000"

TEST(record_spe, a_pipe_has_the_same_loads)
{
	shell_json(0, SPE "-o - sh -c '" LOADS_FAR_APART "' 2>&1 >perf.data");
	assert_perf_finds_every_load("cat perf.data |", "-");
}

TEST(record_spe, a_killed_recording_has_the_same_loads)
{
	shell(0, SPE "-o killed sh -c '" LOADS_FAR_APART "; sleep 1; kill -KILL $PPID' || :");
	assert_perf_finds_every_load("", "killed.*.tmp");
}

/* Each child's samples fall between its exec and its exit only if the times convert. */
static void assert_samples_go_to_each_task(const char *around)
{
	const char *order;

	shell(0, "cp guest /tmp/first && cp guest /tmp/second");
	shell_json(0,
		   "%s " SPE "-m ,64K sh -c '/tmp/first load 2000000; /tmp/second load 2000000; :'",
		   around);
	order = shell(0, "perf script --itrace=M --show-task-events -F comm,ip,sym 2>/dev/null |"
			 "grep -E 'read_table|EXIT|exec:' | sed -E 's/ [0-9a-f]{8,}|[:(].*//' |"
			 "tr -s ' ' | uniq");
	assert_contains(order, " first PERF_RECORD_COMM exec\n first read_table\n"
			       " first PERF_RECORD_EXIT\n second PERF_RECORD_COMM exec\n"
			       " second read_table\n second PERF_RECORD_EXIT\n");
}

TEST(record_spe, samples_go_to_the_task_that_ran)
{
	assert_samples_go_to_each_task("");
}

/* The kernel's PIDs would mean nothing in the namespace, so SPE writes no context there. */
TEST(record_spe, switches_stand_in_for_context_packets)
{
	assert_samples_go_to_each_task("unshare -pf --mount-proc");
	assert_contains(shell(0, "perf script 2>&1 >/dev/null"), "CONTEXT packets not found");
}

TEST(record_spe, a_stalled_reader_leaves_a_flagged_gap)
{
	json_t *result = shell_json(
		0, SPE "-m ,16K sh -c 'kill -STOP $PPID; guest load 4000000; kill -CONT $PPID'");

	assert_true(integer_at(result, "gaps") > 0);
	assert_contains(string_at(result, "advice.0"), "-m ,64M");
	assert_true(loads_from_the_table() > 100);
	assert_contains(shell(0, "perf report --stdio 2>&1"), "AUX data lost");
}

TEST(record_spe, whole_cpus_are_profiled_beside_a_sampling_counter)
{
	json_t *result = shell_json(
		0, SPE "-a -e cpu/event=0x11,period=100000,name=cycles/u guest load 2000000");

	assert_true(loads_from_the_table() > 100);
	assert_int_equal(script_lines("--itrace=M -F event", "cycles"),
			 integer_at(result, "events.1.samples"));
}
