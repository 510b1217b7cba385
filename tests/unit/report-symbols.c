// SPDX-License-Identifier: GPL-2.0-or-later
/* How report finds the mapping, the file and the symbol of a sample. */
#include "unit/report.h"

TEST(report, a_set_id_program_outlives_its_reported_exit)
{
	struct synth_sample sample = { .pid = PID, .time = 10, .ip = IN(report_leaf), .period = 1 };
	struct synth_file synth = { 0 };

	synth_begin(&synth, recording());
	for (int pid = PID; pid < PID + 2000; pid++) {
		for (int field = 0; field < 4; field++)
			synth_integer(&synth.record, (uint64_t)pid, 4);
		synth_integer(&synth.record, 0, 8);
		synth_record_from(&synth, PERF_RECORD_EXIT, 0,
				  &(struct synth_sample){ .pid = pid });
		if (pid == PID)
			synth_own_program(&synth, &(struct synth_sample){ .pid = PID });
	}
	synth_sample(&synth, &sample);
	synth_end(&synth);
	assert_string_equal(string_at(REPORT(0, "%s", recording()), "rows.0.symbol"),
			    "report_leaf");
}

/* Linux maps downwards, and a server forks its workers from one large process. */
TEST(report, every_child_of_a_process_with_many_mappings_has_them_all)
{
	enum { MAPPINGS = 100000, CHILDREN = 100 };
	struct synth_file synth = { 0 };
	json_t *result;

	begin_recording(&synth);
	for (uint64_t page = MAPPINGS; page; page--)
		synth_mmap(&synth, &(struct synth_sample){ .pid = PID }, page << 12, 4096, 0,
			   page > 1 ? "/early" : "/last");
	for (int child = PID + 1; child <= PID + CHILDREN; child++) {
		synth_fork(&synth, &(struct synth_sample){ .pid = child, .time = 10 }, PID);
		synth_sample(&synth, &(struct synth_sample){
					     .pid = child, .time = 20, .ip = 4096, .period = 1 });
	}
	synth_end(&synth);

	result = REPORT(0, "-s dso %s", recording());
	assert_int_equal(integer_at(row_with(result, "rows", "dso", "last"), "samples"), CHILDREN);
}

/* One CPU's ring is written out before another's, which has the mapping that came first. */
TEST(report, samples_meet_the_mappings_of_their_time)
{
	struct synth_sample child = { .pid = 200, .time = 150, .ip = 0x1800 };
	struct synth_file synth = { 0 };

	begin_recording(&synth);
	for (uint64_t time = 200; time <= 400; time += 200)
		synth_sample(&synth,
			     &(struct synth_sample){ .pid = PID, .time = time, .ip = 0x1800 });
	synth_sample(&synth, &(struct synth_sample){ .pid = PID, .time = 400, .ip = 0x2800 });
	synth_round(&synth);
	synth_mmap(&synth, &(struct synth_sample){ .pid = PID, .time = 100 }, 0x1000, 0x2000, 0,
		   "/old");
	synth_fork(&synth, &child, PID);
	synth_mmap(&synth, &(struct synth_sample){ .pid = PID, .time = 300 }, 0x1400, 0x800, 0,
		   "/new");
	child.time = 500;
	synth_sample(&synth, &child);
	synth_end(&synth);

	assert_string_equal(shell(0, "pmuraw script %s 2>/dev/null | awk '{ print $1, $2, $NF }'",
				  recording()),
			    "prog 100 (/old)\nprog 100 (/new)\nprog 100 (/old)\nprog 200 (/old)\n");
}

TEST(report, another_build_is_reported_and_not_used)
{
	struct synth_file synth = { 0 };
	char *program = realpath("/proc/self/exe", NULL);
	json_t *result;

	begin_recording(&synth);
	synth_sample(&synth,
		     &(struct synth_sample){ .pid = PID, .time = 1, .ip = IN(report_leaf) });
	synth_build_id(&synth, program, (uint8_t[20]){ 0xab });
	synth_end(&synth);
	free(program);

	result = REPORT(0, "%s", recording());
	assert_string_equal(string_at(result, "rows.0.symbol"), "[unknown]");
	assert_contains(string_at(result, "warnings.0"), "not the recorded ab00");
}

TEST(report, another_systems_paths_need_symfs)
{
	const unsigned int release = 4;
	struct synth_file synth = { 0 };

	begin_recording(&synth);
	synth_put(synth_feature(&synth, release),
		  "\4\0\0\0"
		  "2.6",
		  8);
	synth_sample(&synth,
		     &(struct synth_sample){ .pid = PID, .time = 1, .ip = IN(report_leaf) });
	synth_end(&synth);
	assert_string_equal(string_at(REPORT(0, "%s", recording()), "rows.0.symbol"), "[unknown]");
	assert_string_equal(string_at(REPORT(0, "--symfs / %s", recording()), "rows.0.symbol"),
			    "report_leaf");
}

TEST(report, jit_code_has_the_runtimes_names)
{
	struct synth_file synth = { 0 };

	begin_recording(&synth);
	synth_mmap(&synth, &(struct synth_sample){ .pid = PID }, 0x1000, 0x1000, 0, "//anon");
	synth_sample(&synth, &(struct synth_sample){ .pid = PID, .time = 1, .ip = 0x1810 });
	synth_end(&synth);
	shell(0, "cd %s && mkdir -p tmp && echo '1800 20 JS:hot loop' >tmp/perf-%d.map",
	      scratch_directory(), PID);
	assert_string_equal(string_at(REPORT(0, "--symfs %s %s", scratch_directory(), recording()),
				      "rows.0.symbol"),
			    "JS:hot loop");
}

TEST(report, symfs_replaces_the_root)
{
	make_chains(false);
	shell(0, "mkdir -p %s/root", scratch_directory());
	assert_string_equal(
		string_at(REPORT(0, "--symfs %s/root %s", scratch_directory(), recording()),
			  "rows.0.symbol"),
		"[unknown]");
	shell(0, "ln -sf $(readlink /proc/%d/exe) %s/root/", getpid(), scratch_directory());
	assert_string_equal(
		string_at(REPORT(0, "--symfs %s/root %s", scratch_directory(), recording()),
			  "rows.0.symbol"),
		"report_leaf");
}

TEST(report, a_stripped_file_has_its_symbols_beside_or_inside_it)
{
	const char *root = scratch_directory();

	make_chains(false);
	shell(0, "mkdir -p %s/stripped && cd %s/stripped && objcopy --strip-all /proc/%d/exe unit",
	      root, root, getpid());
	assert_string_equal(string_at(REPORT(0, "--symfs %s/stripped %s", root, recording()),
				      "rows.0.symbol"),
			    "[unknown]");

	shell(0,
	      "cd %s/stripped && objcopy --only-keep-debug -S -K report_leaf /proc/%d/exe unit.debug",
	      root, getpid());
	assert_string_equal(string_at(REPORT(0, "--symfs %s/stripped %s", root, recording()),
				      "rows.0.symbol"),
			    "report_leaf");

	shell(0,
	      "cd %s/stripped && xz -0 unit.debug && objcopy --add-section .gnu_debugdata=unit.debug.xz unit",
	      root);
	assert_string_equal(string_at(REPORT(0, "--symfs %s/stripped %s", root, recording()),
				      "rows.0.symbol"),
			    "report_leaf");
}

static void make_kernel_samples(const char *anchor, uint64_t ip)
{
	struct synth_sample kernel = { .pid = -1, .kernel = true };
	struct synth_file synth = { 0 };

	begin_recording(&synth);
	synth_mmap(&synth, &kernel, 0xffff800010000000, 1 << 24, 0xffff800010000000, anchor);
	synth_mmap(&synth, &kernel, 0xffff800000a00000, 1 << 16, 0, "/lib/modules/my-driver.ko.xz");
	synth_sample(&synth, &(struct synth_sample){ .pid = PID,
						     .time = 1,
						     .kernel = true,
						     .period = 2,
						     .ip = 0xffff800010000000 + ip });
	synth_sample(&synth,
		     &(struct synth_sample){
			     .pid = PID, .time = 2, .kernel = true, .ip = 0xffff800000a00010 });
	synth_end(&synth);
}

TEST(report, kallsyms_and_vmlinux_are_relocated)
{
	extern const char _init[];
	json_t *result;

	make_kernel_samples("[kernel.kallsyms]_text", 0x1010);
	result = shell_json(
		0,
		"printf 'ffff800020000000 T _text\\r\\nffff800020001000 t hot\\r\\nffff800020002000 T cold\\r\\n"
		"ffff800000a00000 t probe\\t[my_driver]\\r\\n' | pmuraw report -j --kallsyms - %s",
		recording());
	assert_string_equal(string_at(result, "rows.0.symbol"), "hot");
	assert_string_equal(string_at(row_with(result, "rows", "dso", "[my_driver]"), "symbol"),
			    "probe");
	assert_string_equal(string_at(REPORT(0, "%s", recording()), "rows.0.symbol"), "[unknown]");

	/* Any ELF file can stand in for the kernel. */
	make_kernel_samples("[kernel.kallsyms]_init", IN(report_middle) - (uintptr_t)_init);
	assert_string_equal(string_at(REPORT(0, "-k /proc/%d/exe %s", getpid(), recording()),
				      "rows.0.symbol"),
			    "report_middle");
}
