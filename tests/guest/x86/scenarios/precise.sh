# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# PEBS and IBS beside Linux's own driver, with the NMI watchdog on. Skylake has page-table isolation.

full_scenarios() {
	echo "--pmu skylake,pt=1: x86_shared_pebs x86_isolated_pebs x86_traced_pebs"
	echo "--pmu haswell --kernel 5.10: x86_shared_pebs"
	echo "--pmu sapphirerapids --kernel 6.12 --append pti=on: x86_shared_pebs x86_isolated_pebs"
	echo "--pmu arrowlake --kernel newest: x86_shared_pebs x86_unlocked_pebs"
	echo "--pmu pantherlake --kernel newest: x86_shared_pebs x86_unlocked_pebs"
	echo "--pmu pantherlake --kernel 6.12: x86_undriven_pebs"
	echo "--pmu zen4: x86_shared_ibs"
	echo "--pmu zen6: x86_shared_ibs"
	echo "--pmu zen6 --kernel newest: x86_shared_ibs"
}
