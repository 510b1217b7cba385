# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# The overlay for QEMU, and the kernels that the lab builds from source, which takes minutes.

quick_scenarios() {
	echo "--overlay ../../dts/qemu-virt-owner.dtso: interrupt"
}

full_scenarios() {
	echo "--kernel noperf --owner: count abi owner sample"
	echo "--kernel noperf: interrupt parameters"
	echo "--kernel noperf --smp 4 --owner: smp sample_smp netlink netlink_owner"

	# Between them, these reach each kind of callback that the module hands to the kernel.
	echo "--kernel cfi: count abi tool shared sample sample_shared record"
	echo "--kernel cfi --el2 --owner: count owner sample interrupt parameters"
	echo "--kernel cfi --smp 4: smp smp_shared netlink netlink_smp"
	echo "--kernel cfi --model pmuv3 --owner: model model_owner"
	echo "--kernel cfi --model spe --owner: spe"
}
