// SPDX-License-Identifier: GPL-2.0-or-later
/* compare --reference, on files that the guest's own programs write. */
#include "guest/guest.h"

#define WORK "guest spin 1000000"

TEST(reference_shared, perfs_csv_of_the_same_command_matches)
{
	json_t *json;
	int64_t offset;

	shell(0, "perf stat -x, -o perf.csv -e instructions:u,cycles:u,task-clock " WORK);
	json = shell_json(0, "pmuraw compare --json --reference perf.csv -- " WORK);
	assert_int_equal(json_array_size(at(json, "rows")), 2);
	assert_string_equal(string_at(json, "reference.format"), "perf stat");
	assert_in_range(integer_at(json, "rows.0.reference.value"), 2 * MILLION, 3 * MILLION);
	/* Perf adds variables to the environment, which the dynamic loader reads through. */
	offset = integer_at(json, "rows.0.reference.difference");

	json = shell_json(1,
			  "pmuraw compare --json --reference perf.csv --backend raw -e %s -- "
			  "guest spin 1100000",
			  raw_instructions(1, ":u"));
	assert_string_equal(string_at(json, "rows.0.reference.source"), "instructions:u");
	assert_in_range(integer_at(json, "rows.0.reference.difference") - offset, 199900, 200100);
	shell(0, "pmuraw compare --reference perf.csv --tolerance 15 -- guest spin 1100000");
	assert_contains(shell(3, "pmuraw compare --reference perf.csv -e instructions:k -- " WORK),
			"no count of this event");
}

TEST(reference_shared, each_form_of_perfs_counts_gives_the_same_value)
{
	static const char *const forms[] = {
		"perf stat -x, -o counts -e instructions:u " WORK,
		"perf stat -j -o counts -e instructions:u " WORK,
		"perf stat -o counts -e instructions:u " WORK,
		"perf stat -x, -e instructions:u " WORK
		" 2>&1 | sed 's|instr.*:u|armv8_cortex_a76/&/|' >counts;"
		"echo '<not counted>,,armv8_cortex_a55/instructions:u/,0,0.00,,' >>counts",
	};
	int64_t first = 0;

	for (size_t i = 0; i < LENGTH(forms); i++) {
		json_t *json;

		shell(0, "%s", forms[i]);
		json = shell_json(0, "pmuraw compare --json --reference counts -- " WORK);
		first = i ? first : integer_at(json, "rows.0.reference.value");
		assert_int_equal(integer_at(json, "rows.0.reference.value"), first);
	}
}

TEST(reference, a_row_has_one_likely_cause)
{
	static const char *const options[] = { "", "--expect 7", "--backend raw" };

	shell(0, "echo 5,,instructions:u,9,100.00,, >counts");
	for (size_t i = 0; i < LENGTH(options); i++)
		assert_string_equal(
			shell(0,
			      "pmuraw compare --reference counts -e instructions:u %s -- true |"
			      "grep -c 'Likely cause'",
			      options[i]),
			"1\n");
}

TEST(reference, a_stored_workload_is_run_again_and_must_be_exact)
{
	shell(0, "pmuraw compare --json --workload loads:1000 >old.json");
	assert_contains(shell(0, "pmuraw compare --reference old.json"), "loads:1000");
	assert_contains(shell(1,
			      "sed 's/\"raw\": 10000/\"raw\": %d/' old.json | "
			      "pmuraw compare --reference -",
			      10000 + LEAST_MISMATCH),
			LEAST_MISMATCH == 1 ? "1 below instructions:u" : "10 below instructions:u");
	assert_contains(shell(2, "pmuraw compare --reference old.json --workload loop 2>&1"),
			"counted the workload loads:1000");
}

TEST(reference, many_events_take_several_passes)
{
	json_t *json;

	shell(0,
	      "pmuraw stat --json -o old.json -e r%x:u,r%x:u,instructions:u,cycles:u,cpu/event=%#x/u " WORK,
	      arch.instructions.number, arch.cycles.number, arch.instructions.number);
	json = shell_json(0, "pmuraw compare --json --reference old.json -- " WORK);
	assert_int_equal(json_array_size(at(json, "rows")), 5);
}

TEST(reference, an_estimate_or_a_simulator_is_named_as_such)
{
	assert_contains(shell(3, "echo 5,,instructions:u,9,50.00,, | "
				 "pmuraw compare --reference - -- true"),
			"multiplexed");
	assert_contains(shell(1, "printf 'events: Ir\\nsummary: 5\\n' | "
				 "pmuraw compare --reference - -- true"),
			"from Cachegrind (simulated)");
	assert_contains(shell(0, "printf 'simTicks 1\\nsimInsts 2000\\n' | "
				 "pmuraw compare --reference - --workload loop:1000"),
			"from gem5");
}
