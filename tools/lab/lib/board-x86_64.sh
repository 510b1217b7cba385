# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154 # the options are those of tools/lab/run
#
# QEMU's q35 PC. It has no PMU, so there is something to count only with a model.

check_board_options() {
	cpu=${cpu:-qemu64}
	[ "$el2" = off ] || die "--el2 is for arm64; drop it"
	[ -z "$overlay" ] || die "a PC has no device tree; drop --overlay"
	[ -z "$model" ] || params="model=$model$params"
}

describe_board() {
	qemu+=(-machine q35)
	# The first four serial ports are kept for the chipset's.
	append=" console=ttyS0 8250.nr_uarts=8 FIRST_PORT=4$append"
}
