// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * What the commands say of the layers beneath the kernel. tests/system/validate/layers.table
 * holds the layer that validate and doctor name for each fault.
 */
#include "guest/guest.h"

#define BUSY "guest spin 10000000"

TEST(bare, an_emulator_is_no_hypervisor)
{
	json_t *platform = at(shell_json(0, "pmuraw info --json"), "platform");

	assert_true(json_is_false(at(platform, "guest")));
	assert_true(json_is_null(at(platform, "hypervisor")));
	assert_string_equal(string_at(platform, "emulator"), "QEMU");
	assert_contains(shell(0, "pmuraw info"), "Hypervisor: none (");
}

TEST(bare, a_loop_cannot_hold_a_timing)
{
	assert_in_range(strtoull(string_at(shell_json(0, "pmuraw regs -j TIME_PMSELR"),
					   "registers.0.value"),
				 NULL, 0),
			1, 1000000);
	shell(3, "pmuraw regs 'loop 1000 { TIME_PMCR }' 2>&1");
}

TEST(dead_pmu, every_command_names_the_hypervisor_once)
{
	json_t *result = shell_json(1, "pmuraw validate --json");

	assert_true(json_is_false(at(result, "verdict.sound")));
	assert_string_equal(string_at(result, "verdict.layer"), "hypervisor");
	assert_int_equal(integer_at(result, "summary.fail"), 1);
	assert_int_equal(json_array_size(at(result, "findings")), 1);
	assert_string_equal(string_at(result, "findings.0.control"), "MDCR_EL2.TPM");
	assert_string_equal(string_at(result, "checks.1.depends_on"), "pmuv3.basic.registers");

	result = shell_json(1, "pmuraw validate --json --keep-going pmuv3.enable");
	assert_true(integer_at(result, "summary.fail") > 1);
	assert_int_equal(json_array_size(at(result, "findings")), 1);
	assert_string_equal(string_at(result, "checks.0.id"), "pmuv3.basic.registers");

	assert_string_equal(shell(0, "pmuraw doctor | grep -E '^(error|warning)'"),
			    "error in the hypervisor layer: pmu-registers-dead (CPU 0)\n");
	assert_string_equal(string_at(shell_json(0, "pmuraw info -j"), "platform.hypervisor"),
			    "example,hypervisor");
	shell(3, "pmuraw stat -e instructions,cycles true 2>&1");
}

TEST(dead_pmu, firmware_answers_with_its_version_of_psci)
{
	shell(0, "pmuraw regs 'expect PSCI_VERSION == 0x10001'");
}

TEST(prohibited, a_zero_is_not_passed_off_as_a_count)
{
	static const char *const backends[] = { "raw", "perf" };

	for (size_t i = 0; i < LENGTH(backends); i++) {
		json_t *result = shell_json(
			3,
			"pmuraw stat -j -o - --backend %s -e instructions:u,task-clock " BUSY
			" 2>/dev/null",
			backends[i]);

		assert_string_equal(string_at(result, "counts.0.state"), "not counted");
		assert_string_equal(string_at(result, "counts.1.state"), "counted");
	}
	assert_string_equal(string_at(shell_json(1, "pmuraw compare -j"), "rows.0.layer"),
			    "firmware");
}

/* A driver zeroes the event counters at each tick. */
TEST(reset_counters, the_count_is_marked_and_is_no_wrap)
{
	json_t *count =
		at(shell_json(0, "pmuraw stat -j -o - -e instructions:u " BUSY), "counts.0");

	assert_string_equal(string_at(count, "state"), "disturbed");
	assert_true(integer_at(count, "value") < 21 * (int64_t)MILLION);
}

TEST(el2, a_sequence_changes_only_the_pmus_fields_and_they_are_restored)
{
	char *before = strdup(shell(0, "pmuraw regs MDCR_EL2"));
	uint64_t found = strtoull(
		string_at(shell_json(0, "pmuraw regs -j MDCR_EL2"), "registers.0.value"), NULL, 0);
	json_t *result = shell_json(0, "pmuraw regs -j 'MDCR_EL2=HPMN=2,HPME; isb; MDCR_EL2'");

	assert_int_equal(strtoull(string_at(result, "registers.0.value"), NULL, 0),
			 (found & ~UINT64_C(0x1f)) | 0x82);
	assert_string_equal(shell(0, "pmuraw regs MDCR_EL2"), before);
	assert_contains(shell(0, "pmuraw regs"), "HCR_EL2");
	assert_contains(shell(2, "pmuraw regs MDCR_EL2=HPMN=7 2>&1"), "HPMN must be");
	shell(2, "pmuraw regs MDCR_EL2=HPMN=6,TPM 2>&1");
	shell(2, "pmuraw regs HCR_EL2=0 2>&1");
	shell(0, "pmuraw validate --require pmuv3.el2.partition pmuv3.el2");
	free(before);
}
