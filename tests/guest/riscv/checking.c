// SPDX-License-Identifier: GPL-2.0-or-later
/* validate, doctor and survey on QEMU and OpenSBI as they are. docs/known-defects.md has the causes. */
#include "guest/survey.h"
#include "support/findings.h"

#define SECOND_COUNTER "warning hardware second-counter-zero"
#define BLACKLISTED "warning driver pmu-driver-blacklisted"
#define LIMITED "warning driver module-limited"
#define OPENSBIS_DEFECTS                                                      \
	"sbi.config.set firmware, sbi.config.clear-cache firmware, "          \
	"sbi.error.firmware-repeats firmware, sbi.error.read-high firmware, " \
	"sbi.firmware.same-event firmware"
#define QEMUS_DEFECTS "riscv.counter.same-event hardware, riscv.overflow.reload hardware"
#define KNOWN_DEFECTS OPENSBIS_DEFECTS ", " QEMUS_DEFECTS

static bool is_shared(void)
{
	return booted_mode() == PMURAW_MODE_SHARED;
}

/* As "ID LAYER, ...". */
static const char *checks_that_are(json_t *result, const char *outcome)
{
	static char list[2048];
	size_t i, length = 0;
	json_t *check;

	*list = '\0';
	json_array_foreach(at(result, "checks"), i, check)
		if (!strcmp(string_at(check, "result"), outcome) && length < sizeof(list))
			length += (size_t)snprintf(list + length, sizeof(list) - length, "%s%s %s",
						   length ? ", " : "", string_at(check, "id"),
						   string_at(check, "layer"));
	return list;
}

/* Each ends with an expect, but for the one that compares two reads. */
static void assert_reproducers_fail(json_t *result)
{
	json_t *check;
	size_t i;

	json_incref(result);
	json_array_foreach(at(result, "checks"), i, check)
		if (json_object_get(check, "layer") &&
		    strcmp(string_at(check, "id"), "riscv.counter.stops") != 0)
			assert_contains(shell(1, "%s 2>&1", string_at(check, "reproduce")), "FAIL");
	json_decref(result);
}

TEST(riscv_validate, only_the_known_defects_are_found)
{
	json_t *result = shell_json(0, "pmuraw validate --quick --json");

	assert_string_equal(checks_that_are(result, "known"), KNOWN_DEFECTS);
	assert_true(integer_at(result, "summary.pass") >= 60);
}

TEST(riscv_validate_slow, a_whole_run_finds_the_same_and_its_reproducers_work)
{
	json_t *result = shell_json(0, "pmuraw validate --repeat 3 --json");

	assert_string_equal(checks_that_are(result, "known"), KNOWN_DEFECTS);
	assert_reproducers_fail(result);
}

/* QEMU 7.2. */
TEST(riscv_unfiltered, validate_reports_the_broken_filter)
{
	json_t *result = shell_json(1, "pmuraw validate --json");

	assert_string_equal(checks_that_are(result, "fail"), "riscv.filter.supervisor hardware");
	assert_string_equal(checks_that_are(result, "known"),
			    OPENSBIS_DEFECTS ", riscv.counter.stops hardware, " QEMUS_DEFECTS);
	assert_reproducers_fail(result);
	assert_string_equal(finding_says(shell_json(1, "pmuraw doctor --json"), "filters-ignored",
					 "severity"),
			    "error");
}

TEST(riscv_doctor, all_works_but_a_second_counter_of_one_event)
{
	json_t *result = shell_json(0, "pmuraw doctor --json");

	assert_problems(result, is_shared() ? SECOND_COUNTER : SECOND_COUNTER ", " BLACKLISTED);
	assert_answers(result, is_shared() ? "yes yes, yes yes, no no" : "yes no, yes no, no no");
}

TEST(riscv_doctor, counters_that_units_leaves_out_are_not_blamed_on_the_firmware)
{
	reload_module_adding("units=cycles,instructions");
	assert_problems(shell_json(0, "pmuraw doctor --json"),
			is_shared() ? LIMITED : BLACKLISTED ", " LIMITED);
	reload_module_adding("");
}

TEST(riscv_without_sscofpmf, doctor_says_why_nothing_samples)
{
	json_t *result = shell_json(0, "pmuraw doctor --json");

	assert_string_equal(finding_says(result, "sscofpmf-absent", "layer"), "hardware");
	assert_answers(result, is_shared() ? "yes yes, no no, no no" : "yes no, no no, no no");
	assert_string_equal(checks_that_are(shell_json(0, "pmuraw validate --json"), "fail"), "");
}

TEST(riscv_overlay, the_overlay_maps_raw_events)
{
	json_t *result = shell_json(0, "pmuraw compare --json -e r2:u --workload loop:1000000");

	assert_int_equal(integer_at(result, "rows.0.raw"), 2 * MILLION);
	assert_int_equal(integer_at(result, "rows.0.perf"), 2 * MILLION);
	assert_true(integer_at(shell_json(0, "pmuraw stat --json -o - -e r1001b true"),
			       "counts.0.value") > 0);
}

TEST(riscv_refused_map, doctor_finds_the_events_gone)
{
	json_t *result = shell_json(1, "pmuraw doctor --json");

	assert_problems(result,
			"warning hardware second-counter-zero, warning firmware sbi-no-events, "
			"error firmware sbi-fixed-only");
	assert_answers(result, "no yes, no no, no no");
}

TEST(riscv_unlisted, doctor_finds_the_extension_that_the_tree_leaves_out)
{
	json_t *result = shell_json(1, "pmuraw doctor --json");

	assert_string_equal(finding_says(result, "sscofpmf-unlisted", "layer"), "firmware");
	assert_string_equal(string_at(result, "answers.sampling.raw.because.0"),
			    "sscofpmf-unlisted");
}

/* QEMU's count is a second opinion on the workloads' table. */
TEST(riscv_survey, runs_every_workload_that_the_hart_has)
{
	json_t *result = shell_json(
		0, "pmuraw survey --json -r 3 --length 500 -e instructions:u,cycles:u,branches:u");
	json_t *rates = at(surveyed(result, "instructions:u"), "moved_by"), *workload;
	size_t i;

	assert_true(json_object_size(rates) >= 30);
	json_array_foreach(at(result, "cores.0.workloads"), i, workload) {
		const char *name = string_at(workload, "name");
		/* QEMU counts an ECALL, which does not retire. */
		int64_t expected = integer_at(workload, "instructions") + !strcmp(name, "syscalls");

		if (json_real_value(at(rates, name)) != (double)expected)
			fail_msg("%s has %g instructions", name, json_real_value(at(rates, name)));
	}
	assert_found(result, "instructions:u", "same_as", "['cycles:u']");
	assert_found(result, "branches:u", "state", "'not supported'");
}

/* In one group, the second would be silent. */
TEST(riscv_survey, two_names_of_one_event_are_both_alive)
{
	static const char *const backends[] = { "raw", "perf" };

	for (size_t i = 0; i < (is_shared() ? 2 : 1); i++) {
		json_t *result = shell_json(
			0,
			"pmuraw survey --json -r 3 --workloads syscalls --backend %s -e instructions:u,instructions:k",
			backends[i]);

		assert_int_equal(integer_at(result, "summary.alive"), 2);
	}
}
