// SPDX-License-Identifier: GPL-2.0-or-later
/* One x86 CPU: its PMU, who has it, and PEBS or IBS. */
#include "doctor/judge/judge.h"

static bool is_amd(const struct exam *exam)
{
	return fact_equals(exam->cpu, "cpuid.vendor", "AuthenticAMD") ||
	       fact_equals(exam->cpu, "cpuid.vendor", "HygonGenuine");
}

/* Returns whether there is a PMU to go on with. AMD's CPUID cannot deny the basic counters. */
static bool judge_presence(struct exam *exam)
{
	const char *guest = virtual_machine(exam), *evidence;
	const char *said = logged(exam, "software events only");

	if (fact_equals(exam->cpu, "raw.obstacle", "broken-register") ||
	    (fact(exam->cpu, "perf_pmu") && fact_equals(exam->cpu, "raw.obstacle", "hypervisor")))
		found(exam, "pmu-registers-broken", guest ? LAYER_HYPERVISOR : LAYER_HARDWARE,
		      SEVERITY_ERROR, ALL_RAW, fact_text(exam->cpu, "raw.unavailable"),
		      guest ? EXPOSE_PMU :
			      "# Update the firmware. This names the register:\ndmesg | grep pmuraw");
	if (fact(exam->cpu, "perf_pmu"))
		return true;
	evidence = phrase("perf has no PMU%s%s",
			  is_amd(exam) || fact_number(exam->cpu, "cpuid.perfmon_version", 0) ?
				  "" :
				  ", and CPUID leaf 0xa gives version 0",
			  said ? phrase("; the kernel said '%s'", said) : "");
	if (fact(exam->cpu, "raw.mode") || raw_obstacle_is(exam, "perf-busy")) {
		found(exam, "pmu-driver-unbound", LAYER_DRIVER, SEVERITY_WARNING, ALL_PERF,
		      phrase("%s. The module has one", evidence),
		      "# The kernel may be too old for this CPU. Meanwhile:\npmuraw stat --backend raw COMMAND");
		return true;
	}
	if (guest)
		found(exam, "pmu-hidden", LAYER_HYPERVISOR, SEVERITY_ERROR, ALL_RAW | ALL_PERF,
		      phrase("%s. This is a virtual machine (%s), and permissions are not the cause",
			     evidence, guest),
		      EXPOSE_PMU
		      "\n# KVM has none to give on a hybrid host, or with kvm.enable_pmu=0.");
	else
		found(exam, "pmu-absent", LAYER_HARDWARE, SEVERITY_ERROR, ALL_RAW | ALL_PERF,
		      evidence,
		      "# A newer kernel may know this CPU. A clock can still be sampled:\n"
		      "pmuraw record -e cpu-clock COMMAND");
	return false;
}

static void judge_sharing(struct exam *exam)
{
	bool refused = raw_obstacle_is(exam, "perf-busy");
	const char *firmware = logged(exam, "BIOS has corrupted hw-PMU");

	if (!strcmp(system_file(exam, "/proc/sys/kernel/nmi_watchdog"), "1") &&
	    !trial_was(exam, "raw_count", "worked"))
		found(exam, "nmi-watchdog", LAYER_KERNEL,
		      refused ? SEVERITY_ERROR : SEVERITY_WARNING, ALL_RAW,
		      phrase("kernel.nmi_watchdog is 1. The watchdog holds a counter of cycles, and perf keeps the "
			     "whole PMU for as long as it has an event%s",
			     busy_counters_named(exam)),
		      sysctl_fix(exam, "nmi_watchdog", "0"),
		      "the kernel no longer reports a CPU that hangs with interrupts off");
	else if (refused)
		found(exam, "perf-has-pmu", LAYER_DRIVER, SEVERITY_ERROR, ALL_RAW,
		      phrase("perf has an event, and keeps the whole PMU for that long; kernel.nmi_watchdog is not 1%s",
			     busy_counters_named(exam)),
		      "# Stop the processes that this finds, and guests that use a PMU:\n"
		      "sudo find /proc/[0-9]*/fd -lname '*perf_event*'");
	if (firmware && !json_array_size(fact(exam->cpu, "raw.busy")))
		found(exam, "counters-held-by-firmware", LAYER_FIRMWARE, SEVERITY_WARNING, 0,
		      phrase("a counter was running when the kernel started: '%s'", firmware),
		      FREE_FROM_FIRMWARE);
	if (list_has(fact(exam->facts, "kernel.pmus"), "cpu_atom") ||
	    fact_true(exam->cpu, "cpuid.hybrid"))
		found(exam, "hybrid-cores", LAYER_HARDWARE, SEVERITY_NOTE, 0,
		      "the cores are of several types, each with its own PMU; an event of cpu_core counts "
		      "nothing on cpu_atom",
		      "# Without a PMU's name, pmuraw opens the event on each:\npmuraw stat -e cycles COMMAND");
}

static void judge_nmi(struct exam *exam)
{
	unsigned int deaf = silent_sampling(exam);
	const char *guest = virtual_machine(exam);

	if (deaf)
		found(exam, "overflow-no-interrupt", guest ? LAYER_HYPERVISOR : LAYER_FIRMWARE,
		      SEVERITY_ERROR, deaf | deaf << 2,
		      "the counter moves, but no NMI arrives when it overflows",
		      guest ? EXPOSE_PMU :
			      "# It comes through the local APIC: boot without nolapic, and turn the APIC on in the firmware.");
}

static void judge_absent_unit(struct exam *exam, const char *unit, const char *bit)
{
	const char *guest = virtual_machine(exam), *id = is_amd(exam) ? "ibs" : "pebs";

	if (guest)
		found(exam, phrase("%s-hidden", id), LAYER_HYPERVISOR, SEVERITY_NOTE, ALL_PRECISE,
		      phrase("%s in this virtual machine (%s), so there is no %s. Permissions are not the cause",
			     bit, guest, unit),
		      "# Run on the host, or on a bare-metal instance.\n" SAMPLE_CYCLES);
	else
		found(exam, phrase("%s-absent", id), LAYER_HARDWARE, SEVERITY_NOTE, ALL_PRECISE,
		      phrase("%s, so there is no %s", bit, unit), SAMPLE_CYCLES);
}

static void judge_raw_pebs(struct exam *exam)
{
	const char *meltdown =
		system_file(exam, "/sys/devices/system/cpu/vulnerabilities/meltdown");
	/* The module knows best; without its word, these are what it will find. */
	bool foresee = !fact(exam->cpu, "raw");

	if (raw_obstacle_is(exam, "pebs-isolation") || (foresee && strstr(meltdown, "PTI")))
		found(exam, "pebs-isolation", LAYER_KERNEL, SEVERITY_WARNING, RAW_PRECISE,
		      "page-table isolation is on. The CPU would write PEBS records where user space has no "
		      "mapping, so the module refuses; perf's buffer is mapped there",
		      phrase("pmuraw record --backend perf -e cycles:pp COMMAND\n# Or, for the raw back end:\n%s",
			     boot_fix(exam, "pti=off")),
		      COST_OF_NO_ISOLATION);
	if (raw_obstacle_is(exam, "pebs-unlocked"))
		found(exam, "pebs-unlocked", LAYER_KERNEL, SEVERITY_WARNING, RAW_PRECISE,
		      "the kernel's lock does not keep perf off this PMU, so the module refuses PEBS",
		      "pmuraw record --backend perf -e cycles:pp COMMAND\n"
		      "# Or this, after which perf beside raw PEBS can crash the machine:\n"
		      "sudo rmmod pmuraw && sudo insmod pmuraw.ko unlocked_pebs=1");
	if (raw_obstacle_is(exam, "pebs-kvm") ||
	    (foresee && list_has(fact(exam->facts, "kernel.modules"), "kvm_intel")))
		found(exam, "pebs-kvm", LAYER_DRIVER, SEVERITY_WARNING, RAW_PRECISE,
		      "KVM is loaded. It turns off only perf's PEBS for a guest, and the module's would write "
		      "into the guest's memory",
		      "pmuraw record --backend perf -e cycles:pp COMMAND\n"
		      "# Or, with no guest running:\nsudo modprobe -r kvm_intel kvm");
}

static void judge_pebs(struct exam *exam)
{
	const char *errata = logged(exam, "PEBS disabled due to CPU errata"),
		   *levels = levels_that_open(exam);
	bool works = trial_was(exam, "raw_precise", "worked") ||
		     trial_was(exam, "perf_precise", "worked");

	if (!works && !fact_true(exam->cpu, "cpuid.ds") &&
	    !fact_true(exam->cpu, "cpuid.architectural_pebs")) {
		judge_absent_unit(exam, "PEBS", "CPUID.1:EDX bit 21 (DS) is clear");
		return;
	}
	if (!works && virtual_machine(exam) &&
	    (trial_was(exam, "perf_sample", "worked") || raw_obstacle_is(exam, "hypervisor"))) {
		judge_absent_unit(exam, "PEBS", "CPUID has DS, but cycles:p is refused");
		return;
	}

	if (raw_obstacle_is(exam, "pebs-disabled"))
		found(exam, "pebs-disabled", LAYER_FIRMWARE, SEVERITY_WARNING, ALL_PRECISE,
		      "IA32_MISC_ENABLE has bit 12 set, which says that PEBS is unavailable",
		      "# Update the firmware and the microcode.\n" SAMPLE_CYCLES);
	if (errata && !trial_was(exam, "perf_precise", "worked"))
		found(exam, "pebs-microcode", LAYER_FIRMWARE, SEVERITY_WARNING, PERF_PRECISE,
		      phrase("the kernel said '%s'", errata),
		      "sudo apt install intel-microcode && sudo reboot");
	if (levels && !strstr(levels, ":ppp"))
		found(exam, "precise-levels", LAYER_HARDWARE, SEVERITY_NOTE, 0,
		      phrase("of perf's levels of precision, only %s gave samples", levels),
		      phrase("pmuraw record --backend perf -e cycles%s COMMAND",
			     strrchr(levels, ':')));
	judge_raw_pebs(exam);
}

static void judge_ibs(struct exam *exam)
{
	if (!fact_true(exam->cpu, "cpuid.ibs"))
		judge_absent_unit(exam, "IBS", "CPUID.0x80000001:ECX bit 10 is clear");
	else if (raw_obstacle_is(exam, "ibs-unrouted") ||
		 (fact(exam->cpu, "perf_pmu") &&
		  !list_has(fact(exam->facts, "kernel.pmus"), "ibs_op")))
		found(exam, "ibs-unrouted", LAYER_FIRMWARE, SEVERITY_WARNING, ALL_PRECISE,
		      fact(exam->cpu, "raw") ?
			      "CPUID has IBS, but its interrupt is not set up as an NMI" :
			      "CPUID has IBS, but perf has no ibs_op, as when the firmware has not set up its interrupt",
		      "# Turn IBS on in the firmware's settings. The kernel may have said more:\ndmesg | grep IBS");
}

void judge_x86(struct exam *exam)
{
	if (!fact(exam->cpu, "cpuid") || !judge_presence(exam))
		return;
	judge_sharing(exam);
	judge_nmi(exam);
	if (is_amd(exam))
		judge_ibs(exam);
	else
		judge_pebs(exam);
}
