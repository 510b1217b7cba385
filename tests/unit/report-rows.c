// SPDX-License-Identifier: GPL-2.0-or-later
/* report and script on recordings whose every sample is known. */
#include <math.h>

#include "unit/report.h"

#define NOINLINE __attribute__((noinline))

volatile uint64_t report_counters[16] __attribute__((aligned(64))) = { 1 };

NOINLINE int report_leaf(int value)
{
	return value + (int)report_counters[0];
}

NOINLINE int report_middle(int value)
{
	return report_leaf(value) * 3;
}

NOINLINE int report_root(int value)
{
	return report_middle(value) * 5;
}

const char *recording(void)
{
	static char path[256];

	snprintf(path, sizeof(path), "%s/perf.data", scratch_directory());
	return path;
}

void begin_recording(struct synth_file *synth)
{
	synth_begin(synth, recording());
	synth_comm(synth, &(struct synth_sample){ .pid = PID }, "prog");
	synth_own_program(synth, &(struct synth_sample){ .pid = PID });
}

json_t *row_with(json_t *result, const char *table, const char *key, const char *value)
{
	json_t *row;
	size_t i;

	json_array_foreach(at(result, table), i, row) {
		const char *found = json_string_value(json_object_get(row, key));

		if (found && !strcmp(found, value))
			return row;
	}
	fail_msg("no row has %s '%s': %s", key, value, json_dumps(at(result, table), 0));
	return NULL;
}

void assert_percent(json_t *row, const char *key, double percent)
{
	if (fabs(json_number_value(at(row, key)) - percent) > 0.00501)
		fail_msg("%s is not %.2f: %s", key, percent, json_dumps(row, 0));
}

void make_chains(bool pipe)
{
	struct synth_file synth = { .pipe = pipe, .fields = PERF_SAMPLE_CALLCHAIN };
	struct synth_sample thread = { .pid = PID,
				       .tid = PID + 1,
				       .cpu = 1,
				       .time = 1500,
				       .ip = IN(report_root),
				       .period = 10 };

	begin_recording(&synth);
	for (uint64_t i = 0; i < 2; i++)
		synth_sample(&synth, &(struct synth_sample){
					     .pid = PID,
					     .time = 1000 + 2000 * i,
					     .ip = IN(report_leaf),
					     .period = 30,
					     .callers = { IN(report_middle), IN(report_root) } });
	synth_sample(&synth,
		     &(struct synth_sample){ .pid = PID,
					     .time = 4000,
					     .ip = IN(report_middle),
					     .period = 30,
					     .callers = { IN(report_middle), IN(report_root) } });
	synth_fork(&synth, &thread, PID);
	synth_comm(&synth, &thread, "worker");
	synth_sample(&synth, &thread);
	synth_end(&synth);
}

TEST(report, shares_are_by_period)
{
	json_t *result;

	make_chains(false);
	result = REPORT(0, "%s", recording());
	assert_int_equal(integer_at(result, "samples"), 4);
	assert_string_equal(string_at(result, "rows.0.symbol"), "report_leaf");
	assert_string_equal(string_at(result, "rows.0.dso"), "unit");
	assert_int_equal(integer_at(result, "rows.0.samples"), 2);
	assert_percent(result, "rows.0.percent", 60);
	assert_percent(row_with(result, "rows", "comm", "worker"), "percent", 10);
	assert_contains(shell(0, "pmuraw report -n -s sym %s 2>&1", recording()),
			"Overhead  Samples  Symbol\n  60.00%        2  report_leaf\n");
}

TEST(report, every_key_and_filter)
{
	const char *const filters[] = { "--comms x,worker", "--tids 101", "-C 1",
					"--symbols report_root" };

	make_chains(false);
	assert_contains(
		shell(0, "pmuraw report --csv -s pid,tid,cpu,comm %s", recording()),
		"event,percent,samples,period,pid,tid,cpu,comm\ncycles,90.0000,3,90,100,100,0,prog\ncycles,10.0000,1,10,100,101,1,worker\n");
	assert_contains(string_at(REPORT(0, "-s srcline %s", recording()), "rows.0.srcline"),
			"report-rows.c:1");

	for (size_t i = 0; i < LENGTH(filters); i++) {
		json_t *result = REPORT(0, "%s %s", filters[i], recording());

		assert_int_equal(json_array_size(at(result, "rows")), 1);
		assert_percent(result, "rows.0.percent", 10);
	}
	assert_int_equal(integer_at(REPORT(0, "--dsos unit --pids 100 -e cycles %s", recording()),
				    "selected"),
			 4);
	assert_contains(shell(0, "pmuraw report --dsos other %s 2>&1", recording()),
			"none of its 4 samples");
	assert_contains(shell(2, "pmuraw report -s size %s 2>&1", recording()), "not 'size'");
}

TEST(report, losses_and_throttling_are_added_up)
{
	struct synth_file synth = { 0 };
	struct synth_sample sample = {
		.pid = PID, .time = 1000, .ip = IN(report_leaf), .period = 1
	};
	json_t *result;

	begin_recording(&synth);
	synth_sample(&synth, &sample);
	for (uint64_t lost = 3; lost <= 4; lost++) {
		synth_integer(&synth.record, 0, 8);
		synth_integer(&synth.record, lost, 8);
		synth_record_from(&synth, PERF_RECORD_LOST, 0, &sample);
	}
	for (int word = 0; word < 3; word++)
		synth_integer(&synth.record, 0, 8);
	synth_record_from(&synth, PERF_RECORD_THROTTLE, 0, &sample);
	synth_end(&synth);

	result = REPORT(0, "%s", recording());
	assert_int_equal(integer_at(result, "lost"), 7);
	assert_int_equal(integer_at(result, "throttles"), 1);
	assert_contains(string_at(result, "warnings.0"), "samples lost while recording: 7");
}

TEST(report, children_count_recursion_once)
{
	json_t *result;

	make_chains(false);
	result = REPORT(0, "--children -g -s symbol %s", recording());
	assert_percent(row_with(result, "rows", "symbol", "report_root"), "children_percent", 100);
	assert_percent(row_with(result, "rows", "symbol", "report_middle"), "children_percent", 90);
	assert_percent(row_with(result, "rows", "symbol", "report_middle"), "percent", 30);
	assert_string_equal(string_at(row_with(result, "rows", "symbol", "report_leaf"),
				      "callers.0.callers.0.symbol"),
			    "report_root");
	assert_contains(
		shell(0, "pmuraw report -g -s symbol %s 2>&1", recording()),
		"report_leaf\n          <- report_middle  60.00%\n             report_root\n");
}

TEST(report, call_graphs_take_perfs_words)
{
	static const char *const cases[][2] = {
		{ "-g none", "report_leaf\n  30.00%" },
		{ "--call-graph=none", "report_leaf\n  30.00%" },
		{ "-gn", "report_leaf\n          <- report_middle  60.00%\n" },
		{ "--call-graph=fractal", "<- report_middle  100.00%\n" },
		{ "--call-graph graph,50", "  report_middle\n  10.00%" },
		{ "-g period,0", "<- report_middle  60\n" },
		{ "-g address", "<- report_middle+0x0  60.00%\n" },
		{ "-g srcline", "<- report_middle report-rows.c:1" },
		{ "-g flat",
		  "leaf\n          60.00%\n             report_leaf\n             report_m" },
		{ "-g caller",
		  "leaf\n          -> report_root  60.00%\n             report_middle\n" },
		{ "-g caller --children", "  report_root\n          -> report_middle  90.00%\n"
					  "             -> report_leaf  60.00%\n"
					  "             -> report_middle  30.00%\n" },
		{ "-g folded,0,caller,count -s comm",
		  "prog\n2 report_root;report_middle;report_leaf\n"
		  "1 report_root;report_middle;report_middle\n" },
		{ "-g folded,0,1 -s comm",
		  "prog\n60.00% report_leaf;report_middle;report_root\n  10" },
	};
	static const char *const mistakes[] = { "=lbr", " graph,x", "=101", "=nan", "=1,2,3" };

	make_chains(false);
	for (size_t i = 0; i < LENGTH(cases); i++)
		assert_contains(shell(0, "pmuraw report -s sym %s %s 2>&1", cases[i][0],
				      recording()),
				cases[i][1]);
	for (size_t i = 0; i < LENGTH(mistakes); i++)
		assert_contains(shell(2, "pmuraw report --call-graph%s %s 2>&1", mistakes[i],
				      recording()),
				"--call-graph takes");
	assert_contains(shell(0, "pmuraw report -s sym -g %s 2>&1", recording()),
			"<- report_middle");
}

TEST(report, files_pipes_and_gzip_fold_alike)
{
	static const char *const sources[] = { "", "cat |", "gzip |" };

	for (int pipe = 0; pipe < 2; pipe++) {
		make_chains(pipe);
		for (size_t i = 0; i < LENGTH(sources); i++)
			assert_string_equal(
				shell(0, "(%s pmuraw report --folded -i - 2>/dev/null) <%s",
				      sources[i], recording()),
				"prog;report_root;report_middle;report_leaf 60\n"
				"prog;report_root;report_middle;report_middle 30\n"
				"worker;report_root 10\n");
	}
}

TEST(report, script_is_in_order_and_as_perfs)
{
	make_chains(false);
	assert_string_equal(shell(0, "pmuraw script --ns -G %s 2>/dev/null | awk '{ print $4 }'",
				  recording()),
			    "0.000001000:\n0.000001500:\n0.000003000:\n0.000004000:\n");
	shell(0,
	      "cd %s && pmuraw script -G >ours 2>/dev/null && perf script -G >perfs && diff -b ours perfs",
	      scratch_directory());
	assert_contains(shell(0, "pmuraw script %s 2>&1", recording()),
			"\n\nworker   101 [001]     0.000001:         10 cycles: \n\t");
	assert_string_equal(
		string_at(shell_json(0, "pmuraw script -j %s 2>/dev/null | head -1", recording()),
			  "callers.1.symbol"),
		"report_root");
}

TEST(report, script_prints_the_fields_that_perf_does)
{
	static const char *const lists[] = {
		"comm",
		"pid,tid,time",
		"event,period,cpu",
		"ip,sym",
		"tid,ip,sym,symoff,dso",
		"+pid,-cpu",
		"misc,ip,dso",
		"hw:comm,ip",
		"sw:comm",
		"comm,pid,tid,cpu,time,event,ip,sym,dso,trace",
	};
	static const char *const mistakes[][2] = {
		{ "brstack", "not 'brstack'" }, { "comm,+pid", "sign of '+pid'" },
		{ "soft:comm", "not 'soft'" },	{ ",", "needs a field" },
		{ "ip -j", "every field" },
	};

	make_chains(false);
	for (size_t i = 0; i < LENGTH(lists); i++)
		shell(0,
		      "cd %s && pmuraw script -G -F %s >ours 2>/dev/null && perf script -G -F %s >perfs 2>/dev/null && diff -b ours perfs",
		      scratch_directory(), lists[i], lists[i]);
	for (size_t i = 0; i < LENGTH(mistakes); i++)
		assert_contains(shell(2, "pmuraw script -F %s %s 2>&1", mistakes[i][0],
				      recording()),
				mistakes[i][1]);
	assert_string_equal(shell(0, "pmuraw script -F tid,sym --tids 101 %s 2>/dev/null",
				  recording()),
			    "  101 \n\t report_root\n\n");
	assert_contains(shell(0, "pmuraw script -G -F ip,sym,srcline %s 2>&1", recording()),
			" report_leaf\n  report-rows.c:1");
}

TEST(report, gprof_reads_the_profile)
{
	struct synth_file synth = { 0 };

	begin_recording(&synth);
	for (uint64_t i = 0; i < 70010; i++)
		synth_sample(&synth,
			     &(struct synth_sample){
				     .pid = PID,
				     .time = 1 + i,
				     .ip = 3 + (i < 10 ? IN(report_root) : IN(report_leaf)) });
	synth_end(&synth);
	assert_string_equal(
		shell(0,
		      "cd %s && pmuraw report --gmon gmon.out 2>/dev/null && gprof -b -p /proc/%d/exe | awk '/report_/ { print $3, $NF }'",
		      scratch_directory(), getpid()),
		"70000.00 report_leaf\n10.00 report_root\n");
}
