# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# The suites of common/. They expect direct reads in owner mode, which here takes RDPMC.

skylake='--model skylake --params rdpmc=1'

quick_scenarios() {
	echo "$skylake: count following abi tool owner sample netlink parameters reference lockdown"
}

full_scenarios() {
	echo "$skylake --kernel 6.12: record record_owner record_files report netlink_lockdown"
	echo "$skylake --smp 4: smp netlink_smp sample_smp sample_smp_owner"
	# Inside the kernel, the model counts what other CPUs run, and so misplaces some samples.
	echo "--pmu skylake --owner --smp 4: record_smp"
	# The debug kernel's other guests skip these, for want of rapid overflows.
	echo "--pmu skylake --owner --kernel debug: sample.a_period_of_one_is_throttled" \
		"record.too_short_a_period_is_throttled_and_says_so"
	echo "$skylake --smp 16: netlink_many"
	echo "--model zen4: following"
}
