// SPDX-License-Identifier: GPL-2.0-or-later
/* pmuraw survey, and globs and ranges, on QEMU's PMU and on the model's events. */
#include <fcntl.h>

#include "guest/survey.h"

#define SURVEY "pmuraw survey --json -r 3 --length 4000 "
#define FEW "--workloads loop,fp,calls,syscalls "

static const char *const backends[] = { "raw", "perf" };

/* Under QEMU an instruction takes one cycle, and no other event counts. */
TEST(survey, finds_the_events_of_a_range_on_both_back_ends)
{
	for (size_t i = 0; i < LENGTH(backends); i++) {
		json_t *result = shell_json(0, SURVEY FEW "--backend %s -e r8-r11:u,r8:k,r8,r10008",
					    backends[i]);

		assert_string_equal(string_at(result, "cores.0.backend"), backends[i]);
		assert_int_equal(json_array_size(at(result, "events")), 13);
		assert_found(result, "r10008", "state", "'not supported'");
		assert_int_equal(integer_at(result, "summary.alive"), 4);
		assert_int_equal(integer_at(result, "summary.silent"), 8);
		assert_found(result, "r8:u", "state", "'alive'");
		assert_found(result, "r8:u", "moved_by",
			     "{'loop':2.0,'fp':10.0,'calls':14.0,'syscalls':4.0}");
		assert_found(result, "r8:u", "repeats", "true");
		assert_found(result, "r8:u", "same_as", "['r11:u']");
		assert_found(result, "r11:u", "same_as", "['r8:u']");
		assert_found(result, "r9:u", "state", "'silent'");
		assert_found(result, "r9:u", "same_as", "[]");
		assert_found(result, "r8", "same_as", "[]");
		assert_int_equal(json_object_size(at(surveyed(result, "r8:k"), "moved_by")), 1);
		assert_true(json_real_value(at(surveyed(result, "r8:k"), "moved_by.syscalls")) >
			    100);
	}
}

/* QEMU's count is a second opinion on the table that stepping checks. */
TEST(survey, runs_every_workload_that_the_core_has)
{
	json_t *result = shell_json(0, "pmuraw survey --json -r 3 --length 500 instructions:u");
	json_t *rates = at(result, "events.0.moved_by"), *workload;
	size_t i;

	assert_contains(string_at(result, "cores.0.left_out.wide-simd"), "no SVE");
	assert_int_equal(json_object_size(rates), 39);
	json_array_foreach(at(result, "cores.0.workloads"), i, workload)
		assert_true(json_real_value(at(rates, string_at(workload, "name"))) ==
			    (double)integer_at(workload, "instructions"));
}

TEST(survey, takes_a_spreadsheet_and_draws_it)
{
	json_t *result = shell_json(
		0,
		"printf 'Core X\\r\\n\\r\\nEvent Name;Code (hex)\\r\\nINSNS;8\\r\\nTICKS;11\\r\\n"
		"OWN;1C2\\r\\nWIDE;10008\\r\\nREFILLS;3\\r\\n' >list.csv && " SURVEY FEW
		"--all-user --html map.html list.csv");

	assert_found(result, "INSNS:u", "same_as", "['TICKS:u']");
	assert_found(result, "OWN:u", "state", "'silent'");
	assert_found(result, "OWN:u", "code", "'0x1c2'");
	assert_found(result, "WIDE:u", "state", "'not supported'");
	assert_found(result, "REFILLS:u", "state", "'not supported'");
	assert_contains(
		shell(0, "cat map.html"),
		"<td class=\"heat6\" title=\"TICKS:u: 14 in an iteration of direct calls\">14</td>");

	assert_contains(shell(0, "pmuraw survey --workloads loop --html map.html "
				 "-e 'r100-r107:u,cpu/event=8,name=<b>/u'"),
			"<b>: alive, repeats exactly\n  moved by    loop 2\n\n"
			"silent: no workload made it count\n  events      r100-r107:u\n");
	shell(1, "grep '<b>' map.html");
}

TEST(survey, shows_its_progress_only_on_a_terminal)
{
	char text[1024] = "";
	int terminal;

	shell(0, "mkdir -p /dev/pts && mount -t devpts devpts /dev/pts");
	terminal = posix_openpt(O_RDWR | O_NOCTTY);
	assert_string_equal(shell(0, SURVEY FEW "r8:u 2>&1 >/dev/null"), "");
	assert_true(terminal >= 0 && !unlockpt(terminal));
	shell(0, SURVEY FEW "r8:u 2>%s", ptsname(terminal));
	/* The last read fails, since nobody has the other end open. */
	for (ssize_t got = 0, length = 0; got >= 0; length += got)
		got = read(terminal, text + length, sizeof(text) - 1 - (size_t)length) ?: -1;
	assert_contains(text, "\rCPU 0: counting [                              ] 0/1");
	assert_string_equal(strrchr(text, '\r'), "\r\033[K");
	close(terminal);
}

TEST(survey, an_event_without_a_counter_is_not_silent)
{
	struct counting held =
		start_counting(raw_instructions(INSTRUCTION_COUNTERS, ":u"), on_cpus("0"));
	json_t *result;

	result = shell_json(3, SURVEY FEW "--backend raw r100:u,cycles:u");
	assert_found(result, "r100:u", "state", "'not counted'");
	assert_found(result, "r100:u", "total", "null");
	assert_found(result, "cycles:u", "state", "'alive'");
	end_counting(&held);
}

TEST(survey, events_that_never_meet_are_not_called_the_same)
{
	struct counting held =
		start_counting(raw_instructions(INSTRUCTION_COUNTERS - 1, ":u"), on_cpus("0"));
	json_t *result = shell_json(0, SURVEY FEW "--backend raw r8:u,instructions:u");

	assert_found(result, "r8:u", "same_as", "[]");
	assert_found(result, "r8:u", "unconfirmed", "['instructions:u']");
	end_counting(&held);
}

/* The kernel would count r8 for either number. It is a Cortex-A53, whose PMU is PMUv3p0. */
TEST(survey_narrow, a_number_that_is_too_wide_is_not_counted_as_another)
{
	for (size_t i = 0; i < LENGTH(backends); i++) {
		json_t *result = shell_json(
			0, SURVEY FEW "--backend %s r3ff-r400:u,r408:u,r10008:u", backends[i]);

		assert_found(result, "r3ff:u", "state", "'silent'");
		assert_int_equal(integer_at(result, "summary.not supported"), 3);
		assert_contains(string_at(surveyed(result, "r408:u"), "reason"), "0x3ff");
		assert_contains(shell(2, "pmuraw stat --backend %s -e r408 true 2>&1", backends[i]),
				"0x3ff");
	}
	assert_contains(shell(3, "pmuraw survey --workloads atomics r8 2>&1"), "no LSE atomics");
}

TEST(survey, other_commands_take_globs_and_ranges)
{
	json_t *result = shell_json(0, "pmuraw stat --json -o - -e 'r7-r8:u,INST_RET*:u' true");

	assert_string_equal(string_at(result, "counts.2.event"), "INST_RETIRED:u");
	assert_int_equal(integer_at(result, "counts.1.value"),
			 integer_at(result, "counts.2.value"));

	result = shell_json(0,
			    "pmuraw compare --json -e 'r8-r8:u,inst_ret*:u' --workload loop:1000");
	assert_int_equal(integer_at(result, "rows.0.raw"), 2000);
	assert_int_equal(integer_at(result, "rows.1.raw"), 2000);

	shell(0, "pmuraw record -e 'r10-r11/period=100000/u' guest spin 500000 2>&1");
	result = shell_json(0, "pmuraw report --json -e r11-r20");
	assert_true(integer_at(result, "samples") >= 10);
	assert_int_equal(integer_at(result, "selected"), integer_at(result, "samples"));
	assert_contains(shell(0, "pmuraw script -e r1-r10 2>&1"), "none of its");
	assert_contains(shell(2, "pmuraw script -e 'L1*' 2>&1"),
			"none of its events matches 'L1*'");
	assert_contains(shell(2, "pmuraw top -e 'NOTHING*' 2>&1"), "no event matches 'NOTHING*'");
}

/* In the model, MEM_ACCESS is L1D_CACHE, and differs from LD_RETIRED only by the stores. */
TEST(survey_model, each_workload_moves_the_events_of_its_part_of_the_core)
{
	json_t *result;

	require_feature("events-model", kernel_is_fast());
	reload_module_adding("events=1");
	result = shell_json(
		0, SURVEY
		"--workloads fp,simd,calls,loads,unaligned-loads,unaligned-stores,atomics,code-lines "
		"'UNALIGNED_??_SPEC:u,r74-r75:u,BR_RETURN_RETIRED:u,r4-r6:u,MEM_ACCESS:u'");
	assert_found(result, "UNALIGNED_LD_SPEC:u", "moved_by", "{'unaligned-loads':8.0}");
	assert_found(result, "UNALIGNED_ST_SPEC:u", "moved_by", "{'unaligned-stores':8.0}");
	assert_found(result, "r74:u", "moved_by", "{'simd':8.0}");
	assert_found(result, "r75:u", "moved_by", "{'fp':8.0}");
	assert_found(result, "BR_RETURN_RETIRED:u", "moved_by", "{'calls':4.0,'code-lines':1.0}");
	assert_found(result, "r6:u", "moved_by",
		     "{'loads':8.0,'unaligned-loads':8.0,'atomics':4.0}");
	assert_found(result, "r6:u", "same_as", "[]");
	assert_found(result, "r4:u", "same_as", "['MEM_ACCESS:u']");
	assert_found(result, "r4:u", "flags", "['simulated']");

	reload_module_adding("events=1 fault=loads-stores-merged");
	result = shell_json(0, SURVEY "--workloads loads,stores '[LS][DT]_RETIRED:u'");
	assert_found(result, "LD_RETIRED:u", "same_as", "['ST_RETIRED:u']");
	reload_module_adding("");
}

/* One counter drops bit 5 of its event, and so would count r8 for r28. */
TEST(survey_model, a_disturbed_count_is_neither_alive_nor_silent)
{
	char list[256] = "r28:u";
	json_t *result;

	for (int counter = 0; counter < INSTRUCTION_COUNTERS; counter++)
		snprintf(list + strlen(list), sizeof(list) - strlen(list),
			 ",cpu/event=0x28,counter=%d/u", counter);
	reload_module_adding("fault=stuck-event-bit");
	result = shell_json(3, SURVEY FEW "%s", list);
	assert_int_equal(integer_at(result, "summary.disturbed"), 1);
	assert_int_equal(integer_at(result, "summary.silent"), INSTRUCTION_COUNTERS);
	reload_module_adding("");
}

/* The last counter always reads 0, and goes to the sixth event of a pass. */
TEST(survey_model, nothing_is_called_silent_on_a_dead_counter)
{
	json_t *result;

	reload_module_adding("fault=last-counter-missing");
	result = shell_json(3, SURVEY "--workloads loop r100-r104:u,r8:u,cpu/r8,counter=5/u");
	assert_found(result, "r8:u", "state", "'alive'");
	assert_found(result, "cpu/r8,counter=5/u", "state", "'not counted'");
	assert_int_equal(integer_at(result, "summary.silent"), 5);
	reload_module_adding("");
}

/* Real cores advertise CHAIN, as the model does, and Linux 6.1 never gives it a counter. */
TEST(model, a_survey_blames_no_other_user_for_chain)
{
	json_t *result = shell_json(0, SURVEY "--workloads loop");

	assert_found(result, "CHAIN", "state", "'not supported'");
	result = shell_json(0, SURVEY "--workloads loop r8,r1e");
	assert_found(result, "r1e", "state", "'not supported'");
}

/* The smaller core lacks STALL_FRONTEND. */
TEST(clusters, each_kind_of_core_is_surveyed)
{
	json_t *result = shell_json(0, SURVEY "--workloads loop STALL_FRONTEND:u,instructions:u");

	assert_int_equal(json_array_size(at(result, "events")), 4);
	assert_string_equal(string_at(result, "events.0.state"), "silent");
	assert_int_equal(integer_at(result, "events.2.cpu"), 2);
	assert_string_equal(string_at(result, "events.2.state"), "not supported");
	assert_string_equal(string_at(result, "events.3.state"), "alive");
}
