# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# The names that Debian, gcc, kbuild and QEMU each have for the guest's architecture.

# shellcheck disable=SC2034 # the other libraries use them
choose_arch() {
	case $1 in
	arm64) DEBIAN_ARCH=arm64 MACHINE=aarch64 MODELS=arm64 KERNEL_BOOT_FILE=arch/arm64/boot/Image ;;
	x86_64) DEBIAN_ARCH=amd64 MACHINE=x86_64 MODELS=x86 KERNEL_BOOT_FILE=arch/x86/boot/bzImage ;;
	*) die "there is no architecture '$1'; name arm64 or x86_64" ;;
	esac
	GUEST_ARCH=$1
	TRIPLET=$MACHINE-linux-gnu
	CROSS=$TRIPLET-
	EMULATOR=qemu-system-$MACHINE
	PROGRAMS=$BUILD/$GUEST_ARCH
}

choose_arch arm64
