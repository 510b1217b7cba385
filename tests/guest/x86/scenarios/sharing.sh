# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# Shared mode: the production module beside Linux's own driver, with the NMI watchdog on.

full_scenarios() {
	local ours='x86_sharing x86_sharing_direct'

	echo "--pmu skylake: $ours x86_sharing_intel"
	echo "--pmu skylake: count following tool shared sample sample_shared"
	echo "--pmu skylake --kernel newest: $ours x86_sharing_intel record_shared reference_shared"
	echo "--pmu zen4: $ours"
	echo "--pmu zen2 --kernel newest: $ours"
	echo "--pmu skylake,noise=1: x86_noise x86_noise_sharing"
	echo "--pmu nehalem: x86_sharing_narrow"
	# Only this kernel has the msr driver built in.
	echo "--pmu skylake --kernel debug: x86_sharing_intruders"
	echo "--pmu skylake --smp 2: x86_sharing_smp x86_sharing_direct_smp"
	echo "--pmu alderlake --smp 2: x86_sharing_smp"
}
