// SPDX-License-Identifier: GPL-2.0-or-later
/* Unchecked sequences on QEMU's own CPU, the registers as first found, and shrunk reproducers. */
#include "guest/guest.h"

#define UNCHECKED "pmuraw regs --unchecked "
/* On a Cortex-A53, CPUECTLR_EL1 can be written, and CBAR_EL1 only read. */
#define PRESENT "S3_1_C15_C2_1"
#define READ_ONLY "S3_1_C15_C3_0"
#define ABSENT "S3_0_C11_C5_3"

TEST(unchecked, nothing_more_is_allowed_without_both_the_parameter_and_the_flag)
{
	reload_module("");
	assert_contains(shell(3, UNCHECKED "PMCR 2>&1"), "reload it with unchecked=1");
	assert_contains(shell(0, "pmuraw validate pmuv3.reserved pmuv3.swinc.counts"),
			"reload the module with unchecked=1");

	reload_module("unchecked=1");
	assert_contains(shell(3, "pmuraw regs " PRESENT " 2>&1"), "--unchecked");
	shell(2, "pmuraw regs PMCR=0x100 2>&1");
	shell(2, "pmuraw regs PMCEID0=0 2>&1");
	shell(2, UNCHECKED "MIDR=0 2>&1");

	reload_module("unchecked=1 units=cycles");
	shell(2, UNCHECKED "PMCR=P 2>&1");
	shell(2, UNCHECKED "PMCNTENSET=1 2>&1");
	reload_module("unchecked=1 id_only=1");
	shell(3, UNCHECKED PRESENT " 2>&1");
	reload_module("");
}

TEST(unchecked, a_register_that_faults_is_reported_and_the_pmu_is_restored)
{
	char *before;
	json_t *result;

	reload_module("unchecked=1");
	before = strdup(shell(0, "pmuraw regs"));
	shell(0, UNCHECKED "'" PRESENT "=0; expect " PRESENT " == 0'");
	shell(0, UNCHECKED READ_ONLY);
	shell(1, UNCHECKED READ_ONLY "=0");
	shell(0, UNCHECKED "'PMCR=0x541; PMSELR=0x120; PMXEVCNTR=7; expect PMEVCNTR0 == 7'");

	result = shell_json(1, UNCHECKED "-j 'PMSELR=3; PMSELR; PMCR=E; " ABSENT "; PMCR'");
	assert_int_equal(json_array_size(at(result, "registers")), 1);
	assert_string_equal(string_at(result, "registers.0.value"), "0x3");
	assert_int_equal(integer_at(result, "cpus.0.fault.step"), 4);
	assert_string_equal(string_at(result, "cpus.0.fault.syndrome"), "0x2000000");
	assert_contains(shell(1, UNCHECKED "'loop 3 { " ABSENT "=1 }'"),
			"step 2, on line 1: the write to " ABSENT " faulted");
	assert_contains(shell(1, UNCHECKED "PMCEID0=0"), "the write to PMCEID0_EL0 faulted");

	assert_string_equal(shell(0, "pmuraw regs"), before);
	free(before);
	assert_int_equal(
		integer_at(shell_json(0, "pmuraw validate -j pmuv3.reserved"), "summary.pass"), 4);
}

TEST(unchecked, the_trace_names_a_vendors_register_by_its_encoding)
{
	reload_module("unchecked=1 trace=1");
	shell(0, UNCHECKED PRESENT);
	assert_contains(shell(0, "dmesg"), "cpu0: read " PRESENT "\n");
}

/* These are all that QEMU gives a Cortex-A53. A wrong entry in the module's table would show. */
TEST(unchecked, each_of_the_vendors_encodings_reaches_its_own_register)
{
	static const char present[] = "S3_1_C11_C0_2 S3_1_C11_C0_3 S3_1_C15_C0_0 S3_1_C15_C2_0 "
				      "S3_1_C15_C2_1 S3_1_C15_C2_2 S3_1_C15_C2_3 S3_1_C15_C3_0 ";
	struct pmuraw_machine *machine;
	char found[1024] = "";

	reload_module("unchecked=1");
	assert_ok(pmuraw_machine_open(&machine));
	for (unsigned int i = 0; i < 2048; i++) {
		unsigned int op1 = i >> 8, crn = i & 128 ? 15 : 11, crm = i >> 3 & 15, op2 = i & 7;
		struct pmuraw_op op = { PMURAW_OP_READ, 0, PMURAW_SYSREG(3, op1, crn, crm, op2),
					0 };

		if (pmuraw_sequence_run(machine, 0,
					PMURAW_SEQUENCE_UNCHECKED | PMURAW_SEQUENCE_LIVE, &op, 1,
					NULL))
			assert_string_equal(pmuraw_last_refusal()->id, "faulted");
		else
			snprintf(found + strlen(found), sizeof(found) - strlen(found),
				 "S3_%u_C%u_C%u_%u ", op1, crn, crm, op2);
	}
	pmuraw_machine_close(machine);
	assert_string_equal(found, present);
}

/* The model's firmware starts counter 2, and the module then finds it running. */
TEST(shrinking, the_initial_registers_are_those_of_the_load)
{
	char *count;
	json_t *result;

	reload_module("firmware=4");
	result = shell_json(0, "pmuraw info -j");
	assert_string_equal(string_at(result, "cpus.0.initial_registers.PMCNTENSET_EL0"), "0x4");
	count = strdup(string_at(result, "cpus.0.initial_registers.PMEVCNTR2_EL0"));
	shell(1, "pmuraw regs 'expect PMEVCNTR2 == %s'", count);
	assert_string_equal(string_at(shell_json(0, "pmuraw info -j"),
				      "cpus.0.initial_registers.PMEVCNTR2_EL0"),
			    count);
	assert_contains(shell(0, "pmuraw info"), " PMCNTENSET_EL0=0x4");
	free(count);
}

struct seeded {
	const char *fault, *check;
	const char *steps; /* optional; those of the reproducer */
};

static const struct seeded faults[] = {
	{ "stuck-counter-bit", "counter.bits",
	  "'PMEVCNTR2=0xaaaaaaaa; isb; expect PMEVCNTR2 == 0xaaaaaaaa'" },
	{ "stuck-counter-bit", "counter.carry", NULL },
	{ "aliased-counters", "counter.independent", NULL },
	{ "set-overwrites", "enable.set",
	  "'PMCNTENSET=0x1; isb; PMCNTENSET=0x2; isb; expect PMCNTENSET & 0x1 == 0x1'" },
	{ "resets-swapped", "reset.events",
	  "'PMEVCNTR0=0xffffffff; isb; PMCR=0x42; isb; expect PMEVCNTR0 == 0'" },
	{ "disable-ignored", "counter.stops",
	  "'PMEVTYPER0=0x11; isb; PMCNTENSET=0x1; isb; PMCR=0x1; isb; PMCNTENCLR=0x1; isb; "
	  "PMEVCNTR0=0; isb; expect PMEVCNTR0 == 0'" },
	{ "last-counter-missing", "counter.every", NULL },
	{ "selector-bit-inverted", "select.count",
	  "'PMEVCNTR0=0x1; PMEVCNTR1=0x2; isb; PMSELR=0; isb; expect PMXEVCNTR == 0x1'" },
	{ "flag-stuck-low", "overflow.flag32", NULL },
	{ "lost-carry", "chain.carry", NULL },
	{ "missed-overflow", "overflow.reliable", NULL },
};

TEST(shrinking, a_reproducer_fails_with_its_fault_and_passes_without)
{
	char lines[LENGTH(faults)][300], parameter[64];

	for (size_t i = 0; i < LENGTH(faults); i++) {
		json_t *result;

		snprintf(parameter, sizeof(parameter), "fault=%s", faults[i].fault);
		reload_module(parameter);
		result = shell_json(1, "pmuraw validate -j --quick --keep-going pmuv3.%s",
				    faults[i].check);
		assert_in_range(snprintf(lines[i], sizeof(lines[i]), "%s",
					 string_at(result, "checks.0.reproduce")),
				1, sizeof(lines[i]) - 1);
		print_message("%s\n", lines[i]);
		if (faults[i].steps)
			assert_string_equal(strchr(lines[i], '\''), faults[i].steps);
		reload_module(parameter);
		assert_contains(shell(1, "%s", lines[i]), "FAIL: step");
	}

	reload_module("");
	for (size_t i = 0; i < LENGTH(faults); i++)
		shell(0, "%s", lines[i]);
}
