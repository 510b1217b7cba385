// SPDX-License-Identifier: GPL-2.0-or-later
/* pmuraw doctor on guests that are healthy, and on guests with one thing wrong. */
#include "guest/guest.h"
#include "support/findings.h"

#define DOCTOR "pmuraw doctor --json"
#define PARANOID "/proc/sys/kernel/perf_event_paranoid"
#define NO_MODULE "warning driver module-not-loaded"
#define OWNER "warning driver pmu-driver-blacklisted"
#define NO_DEVICE "warning permission device-denied"

static json_t *as_plain_user(int status, int paranoid)
{
	shell(0,
	      "mkdir -p /etc && echo plain:x:1000:1000::/:/bin/sh >/etc/passwd && "
	      "echo plain:x:1000: >/etc/group && echo %d >" PARANOID,
	      paranoid);
	return shell_json(status, "su plain -c '" DOCTOR "'");
}

static json_t *without_module(int status)
{
	shell(0, "rmmod $(cut -d' ' -f1 /proc/modules)");
	return shell_json(status, DOCTOR);
}

TEST(doctor, a_healthy_guest_has_no_problem)
{
	json_t *result = shell_json(0, DOCTOR);

	assert_problems(result, "");
	assert_answers(result, "yes yes, yes yes, no no");
	assert_string_equal(string_at(result, "answers.precise.raw.because.0"), "spe-absent");
	assert_contains(finding_says(result, "precise-flag-ignored", "evidence"), ":p, :pp, :ppp");
	assert_contains(shell(0, "pmuraw doctor"), "Sampling          raw   yes, proven on CPU 0");
}

TEST(doctor, a_bundle_gives_the_same_findings_and_omits_other_kernel_arguments)
{
	shell(0,
	      "pmuraw doctor --save bundle >here 2>/dev/null && pmuraw doctor --from bundle | cmp - here");
	shell(0, "grep -q norandmaps /proc/cmdline && ! grep -e norandmaps -e seed bundle");
}

TEST(doctor, the_guests_own_log_is_understood)
{
	json_t *result = shell_json(0, "dmesg | " DOCTOR " --log -");

	assert_problems(result, "");
	assert_true(json_is_true(at(result, "log.whole")));
	assert_answers(result, "possible possible, possible possible, unknown unknown");
}

TEST(doctor, perf_event_paranoid_refuses_a_plain_user)
{
	json_t *result = as_plain_user(1, 3);

	assert_problems(result, "error permission perf-paranoid, " NO_DEVICE);
	assert_contains(finding_says(result, "perf-paranoid", "evidence"), "paranoid is 3");
	assert_contains(finding_says(result, "perf-paranoid", "fix"), "/etc/sysctl.d/");
	assert_contains(finding_says(result, "perf-paranoid", "cost"), "every user");
	assert_answers(result, "no no, no no, no no");
	assert_string_equal(shell(0, "cat " PARANOID), "3\n");

	result = as_plain_user(0, 2);
	assert_problems(result, NO_DEVICE);
	assert_answers(result, "no yes, no yes, no no");
}

TEST(doctor, androids_perf_harden_property_is_named)
{
	json_t *result;

	shell(0,
	      "mkdir -p /system/bin && printf '#!/bin/sh\\n[ $1 != security.perf_harden ] || echo 1\\n' "
	      ">/system/bin/getprop && chmod -R a+rx /system");
	result = as_plain_user(1, 3);
	shell(0, "rm -r /system");
	assert_problems(result, "error permission perf-harden, " NO_DEVICE);
}

TEST(doctor, held_counters_are_shown_with_their_events)
{
	struct pmuraw_target target = on_cpus("0");
	struct counting four, rest;
	json_t *result;

	target.backend = PMURAW_BACKEND_PERF;
	four = start_counting("r8:D,r8:D,r8:D,r8:D", target);
	result = shell_json(0, DOCTOR);
	assert_problems(result, "warning driver counters-held");
	assert_contains(finding_says(result, "counters-held", "evidence"),
			"the PMU has 7 counters, 4 busy and 3 free. Busy: counter 0 (event 0x8)");
	assert_answers(result, "yes yes, yes yes, no no");

	rest = start_counting("r8:D,r8:D,cycles:D", target);
	result = shell_json(1, DOCTOR);
	assert_problems(result, "error driver counters-held");
	assert_answers(result, "no no, no no, no no");
	end_counting(&rest);
	end_counting(&four);
}

TEST(doctor, the_suggested_fix_creates_a_missing_device_node)
{
	json_t *result;

	shell(0, "rm /dev/pmuraw");
	result = shell_json(1, DOCTOR);
	assert_problems(result, "error driver device-missing");
	shell(0, "%.*s", (int)strcspn(finding_says(result, "device-missing", "fix"), "\n"),
	      finding_says(result, "device-missing", "fix"));
	assert_problems(shell_json(0, DOCTOR), "");
	shell(0, "rmmod pmuraw && rm -f /dev/pmuraw && insmod /pmuraw.ko");
}

TEST(doctor, parameters_that_limit_the_module_are_named)
{
	reload_module("id_only=1");
	assert_problems(shell_json(0, DOCTOR), "warning driver module-limited");
	reload_module("units=events");
	assert_problems(shell_json(0, DOCTOR), "warning driver module-limited");
	reload_module("");
}

/* Copies the module to @path, with @word replaced by @other of the same length. */
static void patch_module(const char *path, const char *word, const char *other)
{
	static char bytes[32 << 20];
	FILE *file = fopen("/pmuraw.ko", "re");
	char *end = bytes + fread(bytes, 1, sizeof(bytes), file);

	fclose(file);
	for (char *at = bytes; (at = memmem(at, (size_t)(end - at), word, strlen(word)));)
		at = mempcpy(at, other, strlen(word));
	file = fopen(path, "we");
	assert_int_equal(fwrite(bytes, (size_t)(end - bytes), 1, file), 1);
	fclose(file);
}

/* insmod must agree with each diagnosis. */
TEST(doctor_modules, a_bad_module_is_diagnosed_before_and_after_insmod)
{
	json_t *result = without_module(0);

	assert_problems(result, NO_MODULE);
	assert_answers(result, "no yes, no yes, no no");
	assert_problems(shell_json(0, DOCTOR " --module /pmuraw.ko"), "");

	patch_module("bad.ko", "misc_register", "misc_registeX");
	result = shell_json(1, DOCTOR " --module bad.ko");
	assert_problems(result, "error driver module-unknown-symbol");
	assert_contains(finding_says(result, "module-unknown-symbol", "evidence"),
			"export misc_registeX;");
	shell(0, "! insmod bad.ko 2>&1");
	assert_contains(finding_says(shell_json(1, DOCTOR), "module-load-failed", "evidence"),
			"Unknown symbol misc_registeX");

	/* A loaded module's file tells the kernel's vermagic and versions. */
	patch_module("witnes.ko", "pmuraw", "witnes");
	shell(0, "insmod witnes.ko && mkdir -p /lib/modules && mv witnes.ko /lib/modules/");
	patch_module("bad.ko", "mod_unload", "mod_UNLOAD");
	assert_problems(shell_json(1, DOCTOR " --module bad.ko"), "error driver module-vermagic");
	shell(0, "rmmod witnes && ! insmod bad.ko 2>&1");
	reload_module("");
}

TEST(doctor_owner, an_interrupt_that_units_leaves_out_is_no_fault)
{
	json_t *result;

	reload_module("units=cycles");
	result = shell_json(0, DOCTOR);
	assert_string_equal(finding_says(result, "module-limited", "evidence"),
			    "the module's units= parameter excludes sampling");
	assert_answers(result, "yes no, no no, no no");
	reload_module("");
}

TEST(doctor_owner, the_blacklist_is_named)
{
	json_t *result = shell_json(0, DOCTOR);

	assert_problems(result, OWNER);
	assert_answers(result, "yes no, yes no, no no");
	assert_problems(without_module(1), "error driver pmu-driver-blacklisted, " NO_MODULE);

	reload_module("irq=22");
	result = shell_json(1, DOCTOR);
	assert_problems(result, "error firmware overflow-no-interrupt, " OWNER);
	assert_contains(finding_says(result, "overflow-no-interrupt", "evidence"), "irq=22");
}

TEST(doctor_disabled, raw_counts_though_the_pmu_node_is_disabled)
{
	json_t *result = shell_json(1, "dmesg | " DOCTOR " --log -");

	assert_string_equal(string_at(result, "answers.counting.perf.answer"), "no");
	result = shell_json(1, DOCTOR);
	assert_problems(result, "error firmware pmu-node-disabled");
	assert_contains(finding_says(result, "pmu-node-disabled", "fix"),
			"&{/pmu} {\n    status = \"okay\";");
	assert_answers(result, "yes no, no no, no no");
	assert_problems(without_module(1), "error firmware pmu-node-disabled, " NO_MODULE);
}

TEST(doctor_no_node, the_fix_is_a_pmu_node)
{
	json_t *result = shell_json(1, DOCTOR);

	assert_problems(result, "error firmware pmu-node-missing");
	assert_contains(finding_says(result, "pmu-node-missing", "fix"), "interrupts = <1 7 4>;");
	assert_answers(result, "yes no, no no, no no");
}

TEST(doctor_no_interrupt, the_flag_is_set_and_no_interrupt_comes)
{
	json_t *result = shell_json(1, DOCTOR);

	assert_problems(result, "error firmware overflow-no-interrupt");
	assert_contains(finding_says(result, "overflow-no-interrupt", "evidence"),
			"sets its flag, but no interrupt arrives; /pmu names PPI 6");
	assert_answers(result, "yes yes, no no, no no");

	result = without_module(1);
	assert_problems(result, "error firmware overflow-no-interrupt, " NO_MODULE);
	assert_contains(finding_says(result, "overflow-no-interrupt", "evidence"), "unknown");
}

TEST(doctor_no_interrupt_owner, the_suggested_irq_parameter_works)
{
	json_t *result = shell_json(1, DOCTOR);

	assert_problems(result, "error firmware overflow-no-interrupt, " OWNER);
	assert_contains(finding_says(result, "overflow-no-interrupt", "fix"), "irq=23");
	reload_module("irq=23");
	assert_answers(shell_json(0, DOCTOR), "yes no, yes no, no no");
}

TEST(doctor_hidden, the_hypervisor_is_blamed)
{
	json_t *result = shell_json(1, DOCTOR);

	assert_problems(result, "error hypervisor pmu-hidden");
	assert_answers(result, "no no, no no, no no");
	assert_problems(without_module(1), "error hypervisor pmu-not-offered, " NO_MODULE);
}

TEST(doctor_other_core, a_node_for_another_core_is_found_from_the_midr)
{
	json_t *result = shell_json(0, DOCTOR);

	assert_problems(result, "warning firmware node-other-core");
	assert_contains(finding_says(result, "node-other-core", "fix"), "arm,cortex-a76-pmu");
	assert_string_equal(string_at(result, "answers.sampling.raw.proven_on"), "0-1");
}

TEST(doctor_spis, spis_without_an_affinity_are_found)
{
	json_t *result = shell_json(1, DOCTOR);

	assert_problems(result,
			"warning firmware node-no-affinity, error firmware overflow-no-interrupt");
	assert_string_equal(finding_says(result, "overflow-no-interrupt", "cpus"), "0-1");
}

TEST(doctor_noperf, raw_needs_no_perf)
{
	json_t *result = shell_json(1, DOCTOR);

	assert_problems(result, "error kernel perf-events-off");
	assert_answers(result, "yes no, yes no, no no");
}

TEST(doctor_spe, each_obstacle_has_its_finding)
{
	static const char *const cases[][3] = {
		{ "spe_version=0", "spe-hidden", "hypervisor" },
		{ "spe_version=3 spe_kpti=1", "spe-isolation", "kernel" },
		{ "spe_version=3 spe_owned_above=1", "spe-owned-above", "hypervisor" },
		{ "spe_version=3 spe_driver=1", "spe-driver-bound", "driver" },
	};
	json_t *result = shell_json(0, DOCTOR);

	assert_true(json_is_true(at(result, "simulated")));
	assert_problems(result, "");
	assert_answers(result, "yes yes, yes yes, yes no");
	assert_string_equal(string_at(result, "answers.precise.perf.because.0"),
			    "spe-driver-missing");

	for (size_t i = 0; i < LENGTH(cases); i++) {
		reload_module(cases[i][0]);
		result = shell_json(0, DOCTOR);
		assert_string_equal(finding_says(result, cases[i][1], "layer"), cases[i][2]);
		assert_string_equal(string_at(result, "answers.precise.raw.because.0"),
				    cases[i][1]);
	}
}

TEST(doctor_acpi, the_madt_is_read)
{
	json_t *result = shell_json(0, DOCTOR " --save bundle 2>/dev/null");

	assert_answers(result, "yes yes, yes yes, yes no");
	assert_contains(shell(0, "tr -d ' \\n' <bundle"), "\"madt\":{\"pmu\":[23],\"spe\":[21]}");
	reload_module("spe_version=3 spe_madt=0");
	assert_string_equal(string_at(shell_json(0, DOCTOR), "answers.precise.raw.because.0"),
			    "spe-no-madt-interrupt");
}
