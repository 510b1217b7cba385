// SPDX-License-Identifier: GPL-2.0-or-later
/* Load parameters, firmware's interrupt, and machines that lack the module or a PMU. */
#include "guest/guest.h"

#define WRAPS_SOON "cpu/event=8,preload=0xffff0000/u"

static void assert_wrap_interrupts(uint64_t interrupts)
{
	struct counting counting = start_counting(WRAPS_SOON, THIS_THREAD);

	assert_exact(&counting, 0);
	assert_int_equal(total(&counting, 0)->wraps, 1);
	assert_int_equal(total(&counting, 0)->interrupts, interrupts);
	end_counting(&counting);
}

TEST(interrupt, the_interrupt_that_firmware_names_is_used)
{
	assert_int_equal(integer_at(shell_json(0, "pmuraw info --json"), "cpus.0.interrupt"), 23);
	assert_wrap_interrupts(1);
}

TEST(interrupt_affinity, only_the_cpus_that_the_node_lists_get_its_interrupt)
{
	struct pmuraw_machine *machine;

	assert_ok(pmuraw_machine_open(&machine));
	assert_int_equal(pmuraw_machine_cpu(machine, 0)->interrupt, 0);
	assert_int_equal(pmuraw_machine_cpu(machine, 1)->interrupt, 23);
	pmuraw_machine_close(machine);
	shell(0, "pmuraw record --backend raw -C 1 -o /dev/null true 2>&1");
}

/* The device tree says PPI 6. */
TEST(wrong_interrupt, the_irq_parameter_overrides_the_device_tree)
{
	assert_string_equal(string_at(shell_json(0, "pmuraw info --json"), "cpus.0.mode"), "owner");
	assert_wrap_interrupts(0);
	reload_module("irq=23");
	assert_wrap_interrupts(1);
}

TEST(parameters, counting_needs_no_interrupt)
{
	static const char *const ways[] = { "irq=22", "irq=200", "irq=27", "units=events" };

	for (size_t i = 0; i < LENGTH(ways); i++) {
		reload_module(ways[i]);
		assert_wrap_interrupts(0);
	}
}

TEST(parameters, id_only_leaves_the_pmu_alone)
{
	const char *log;

	reload_module("id_only=1 trace=1");
	assert_contains(shell(0, "pmuraw regs 2>&1"), "PMUVer=");
	shell(3, "pmuraw regs PMCR 2>&1");
	shell(3, "pmuraw stat --backend raw true 2>&1");
	log = shell(0, "dmesg");
	assert_contains(log, "cpu0: read ID_AA64DFR0_EL1");
	assert_null(strstr(log, " PM"));
}

TEST(parameters, units_limit_what_is_touched)
{
	struct counting counting;

	reload_module("units=cycles trace=1");
	assert_contains(shell(3, "pmuraw stat --backend raw -a -e instructions true 2>&1"),
			"units=");
	shell(0, "pmuraw regs && pmuraw regs PMCR=C");
	shell(2, "pmuraw regs PMCR=P 2>&1");

	if (kernel_is_real_time()) {
		assert_contains(shell(3, "pmuraw stat --backend raw -e cycles true 2>&1"),
				"trace=1");
		shell(0, "pmuraw stat --backend raw -a -e cycles true 2>&1");
		return;
	}

	/* Tracing puts off task switches, which a count of user space does not see. */
	counting = start_counting("cycles:u", WITH_FLAGS(PMURAW_DIRECT));
	assert_int_equal(count_extra(&counting, 0, spin_as_family, 3 * MILLION), 6 * MILLION);
	end_counting(&counting);
	assert_contains(shell(0, "dmesg | grep -m1 'write PMCNTENSET_EL0 0x8'"), "0x80000000");
	shell(1, "dmesg | grep PMEV");
}

TEST(parameters, an_interrupt_that_no_pmu_can_have_is_refused)
{
	assert_parameter_is_refused("irq=7");
}

TEST(unloaded, perf_stands_in_and_says_so)
{
	json_t *result;

	shell(0, "rmmod pmuraw");
	assert_contains(shell(3, "pmuraw stat --backend raw true 2>&1"), "insmod");
	assert_contains(shell(3, "pmuraw regs 2>&1"), "insmod");
	assert_contains(shell(0, "pmuraw stat true 2>&1"),
			"Through perf_event, because the pmuraw module is not loaded");
	assert_string_equal(string_at(shell_json(3, "pmuraw stat -j -o - -e BR_RETIRED true"),
				      "counts.0.state"),
			    "not supported");

	result = shell_json(3, "pmuraw compare --json 2>/dev/null");
	assert_true(json_is_null(at(result, "rows.0.raw")));
	assert_int_equal(integer_at(result, "rows.0.perf"), 2000000);
	shell(0, "pmuraw compare --backend perf");
	reload_module("");
}

/* Under the model, which fails the run at any access to the PMU. */
TEST(no_pmu, the_module_loads_and_says_so)
{
	assert_contains(shell(0, "dmesg"), "cpu0: no PMUv3");
	assert_contains(shell(0, "pmuraw info"), "PMU:        none");
	assert_contains(shell(0, "pmuraw regs --stop 2>&1"), "PMUVer=0");
	assert_contains(shell(3, "pmuraw regs PMCR=E 2>&1"), "has no PMU");
	assert_contains(shell(3, "pmuraw stat --backend raw true 2>&1"), "has no PMU");
	assert_contains(shell(0, "region task-clock"), "by system call");
	shell(3, "pmuraw compare 2>&1");
	reload_module("");
}
