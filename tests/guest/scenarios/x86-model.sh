# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# The x86 models themselves. tests/system/validate/x86.table has their faults.

quick_scenarios() {
	echo "--arch x86_64 --model skylake: x86_model"
}

full_scenarios() {
	echo "--arch x86_64 --kernel 5.10 --model zen2: x86_model"
	echo "--arch x86_64 --kernel 6.12 --model zen4: x86_model"
}
