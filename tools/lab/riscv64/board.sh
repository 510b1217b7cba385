# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154 # the options are those of tools/lab/run
#
# QEMU's virt board, on Debian's OpenSBI. Every QEMU gets that same firmware in place of its own.

# shellcheck disable=SC2034 # tools/lab/run uses it
BOARD_OPTIONS='--overlay'
# The suites that have a newer QEMU have this emulator in a package of its own.
# shellcheck disable=SC2034 # lib/qemu.sh uses it
QEMU_PACKAGE='qemu-system-riscv'

list_faults() {
	list_model_faults
}

check_board_options() {
	[ -z "$fault" ] || model=${model:-sbi} params+=" fault=$fault"
	[[ $model =~ ^(sbi)?$ ]] || die "riscv64 has no model '$model'; name sbi"
	# The model goes by what it sees the module do, and needs a hart with every extension.
	if [ -n "$model" ]; then
		owner=yes qemu_version=${qemu_version:-10}
		cpu=${cpu:-rv64,sscofpmf=true,smcntrpmf=true,smcdeleg=true,ssccfg=true,smcsrind=true,sscsrind=true}
	fi
	cpu=${cpu:-rv64,sscofpmf=true}
	# The second driver takes cycle and instret where the first is absent.
	[ -z "$owner" ] || append+=' initcall_blacklist=pmu_sbi_devinit,riscv_pmu_legacy_devinit'
	append=" console=ttyS0 FIRST_PORT=1$append"
}

add_board_files() {
	:
}

fetch_firmware() {
	apt_open "$1" "$GUEST_SUITE" "$DEBIAN_ARCH"
	apt_download opensbi
	apt_unpack "$1" 'opensbi*' --transform 's|.*/||' --wildcards '*/generic/fw_dynamic.bin'
	apt_close
}

describe_board() {
	local firmware=$CACHE/opensbi-$GUEST_SUITE

	cached "$firmware" fetch_firmware
	qemu+=(-machine virt -bios "$firmware/fw_dynamic.bin")
	if [ -n "$overlay" ]; then
		dump_device_tree
		apply_overlays "$overlay"
		qemu+=(-dtb "$work/guest.dtb")
	fi
	boot_kernel
}
