# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# Counting, sampling and SPE.

exact_scenarios() {
	echo "$*: count following abi tool shared sample sample_shared"
	echo "$* --owner: count following abi tool owner sample"
}

# The suites that depend on the kernel's version.
kernel_scenarios() {
	echo "$* --smp 4: smp following smp_shared sample_smp record_smp"
	echo "$* --smp 4 --owner: smp sample_smp sample_smp_owner record_smp"
	echo "$* --model pmuv3: count model model_shared"
	echo "$* --model pmuv3 --owner: count tool sample netlink_chain model model_owner survey_model shrinking"
	echo "$* --model pmuv3 --smp 4: smp clusters"
	echo "$* --model pmuv3 --smp 4 --owner: smp clusters"
	echo "$* --model pmuv3 --cpu cortex-a76,pmu=off: no_pmu"
	echo "$* --owner: interrupt parameters plan"
	echo "$* --smp 2: netlink netlink_shared netlink_smp netlink_lockdown"
	echo "$* --smp 2 --owner: netlink netlink_owner netlink_smp"
	echo "$*: security record record_shared survey"
	echo "$* --owner: record record_owner"
	echo "$* --model spe: netlink_spe record_spe"
	echo "$* --owner --overlay overlays/wrong-interrupt.dtso: sample_no_interrupt wrong_interrupt"
	echo "$* --icount-shift 4: wrap unloaded lockdown"
	echo "$* --icount-shift 4 --owner: wrap wrap_owner"
	echo "$* --icount-shift 4 --overlay overlays/wrong-interrupt.dtso: wrap_no_interrupt"
}

quick_scenarios() {
	exact_scenarios --kernel 6.1 --cpu cortex-a76
	exact_scenarios --kernel 6.12 --cpu max --el2 | grep -ve --owner
	kernel_scenarios --kernel 6.1 | grep -ve '--smp .* --owner'
	echo "--kernel 6.12: sample_shared_lost"
	echo "--kernel 6.1 --icount-shift 4: direct_shared"
	echo "--model pmuv3 --cpu max --owner --overlay overlays/edge-interrupt.dtso: model_freezing sample_edge soak_model"
	echo "--model spe --owner: security security_spe spe spe_context"
	echo "--model spe --smp 4: spe_smp"
	echo "--overlay overlays/wrong-interrupt.dtso: sample_no_interrupt"
	echo "--cpu cortex-a53 --overlay overlays/handed-over.dtso: interrupt vendor unchecked"
	echo "--owner --overlay overlays/pmu-named-carmel.dtso: interrupt"
	echo "--owner --overlay overlays/smt-core.dtso: smt smt_owner"
	echo "--kernel 6.12 --el2 --smp 2 --no-icount --owner: kvm_host"
}

full_scenarios() {
	local kernel cpu

	for kernel in 5.10 6.1 6.12; do
		for cpu in cortex-a53 cortex-a76 max; do
			exact_scenarios --kernel $kernel --cpu $cpu
			exact_scenarios --kernel $kernel --cpu $cpu --el2
		done
		kernel_scenarios --kernel $kernel
		echo "--kernel $kernel --acpi: count tool shared sample"
		echo "--kernel $kernel --acpi --model spe: record_spe spe_acpi"
		echo "--kernel $kernel --acpi --owner: interrupt count sample"
		echo "--kernel $kernel --cpu max --icount-shift 4: wrap"
		echo "--kernel $kernel --cpu max --icount-shift 4 --owner: wrap wrap_owner"
	done
	for kernel in 6.1 6.12 newest; do
		echo "--kernel $kernel --cpu max --el2 --icount-shift 4: direct_shared direct_shared_wrap"
		echo "--kernel $kernel --el2 --smp 2 --no-icount: direct_shared_smp direct_shared_kvm"
	done
	echo "--kernel 5.10 --smp 16 --no-icount --owner: netlink_many"
	echo "--model spe --acpi: spe spe_context"
	echo "--model spe --smp 4 --owner: spe_smp"
	echo "--model spe --smp 4 --overlay overlays/spe-partition.dtso: spe_partition"
	echo "--smp 2 --owner --overlay overlays/interrupt-affinity.dtso: interrupt_affinity"
	echo "--kernel 5.10 --cpu cortex-a53 --model spe: spe"
	echo "--kernel 6.12 --cpu max --el2 --owner --model spe: spe spe_context"
	echo "--kernel 5.10 --cpu cortex-a53: survey_narrow"
	echo "--kernel 6.1: wrap_slow"
	echo "--kernel 6.12 --owner: wrap_slow"
}
