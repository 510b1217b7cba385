# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# Cross-builds this checkout for the guest. Sourcing it brings in the other libraries.

LAB=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
CHECKOUT=$(realpath "$LAB/../..")
BUILD=$(cd "$CHECKOUT" && realpath -m "${PMURAW_BUILD:-build}")/lab
COVERAGE_CFLAGS='-Og --coverage -fprofile-exclude-files=^tests/'

# shellcheck source=tools/lab/lib/arch.sh
. "$LAB/lib/arch.sh"
# shellcheck source=tools/lab/lib/debian.sh
. "$LAB/lib/debian.sh"
# shellcheck source=tools/lab/lib/kernel.sh
. "$LAB/lib/kernel.sh"
# shellcheck source=tools/lab/lib/userland.sh
. "$LAB/lib/userland.sh"

require_tools() {
	local tool

	for tool in "$EMULATOR" "${CROSS}gcc" cpio; do
		command -v "$tool" >/dev/null || die "$tool is missing; run 'make setup'"
	done
}

# A calling make's own compiler and flags are for the host.
cross_make() {
	quietly env -u MAKEFLAGS -u CC -u CFLAGS -u LLVM -u ARCH make -C "$CHECKOUT" -j"$(nproc)" "$@"
}

# build_programs TARGET...: after find_userland. They land in $PROGRAMS.
build_programs() {
	locked "$PROGRAMS" cross_make "O=$PROGRAMS" "${USERLAND_MAKE[@]}" \
		${PMURAW_COVERAGE:+"CFLAGS=$COVERAGE_CFLAGS"} "$@"
}

# Even with nothing to do, kbuild takes seconds.
update_module() {
	local stamp=$1/$2.stamp

	if [ -e "$stamp" ] && [ -z "$(cd "$CHECKOUT" &&
		find -L Kbuild VERSION kmod tests/model "$KERNEL_IMAGE" -cnewer "$stamp" -print -quit)" ]; then
		return
	fi
	mkdir -p "$1"
	touch "$stamp.new"
	cross_make "O=$1" "${KERNEL_MAKE[@]}" KCFLAGS=-Werror "$2"
	mv "$stamp.new" "$stamp"
}

# build_module kmod|kmod-model: after find_kernel. It lands in $BUILD/linux-$KERNEL_ID.
build_module() {
	locked "$BUILD/linux-$KERNEL_ID" update_module "$BUILD/linux-$KERNEL_ID" "$1"
}
