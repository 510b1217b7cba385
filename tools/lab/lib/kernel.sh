# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# Finds a kernel's image and the tree to build modules against.

# shellcheck source=tools/lab/lib/kernel-source.sh
. "$LAB/lib/kernel-source.sh"

# PEBS must give way to KVM, which guests find in /lib/modules to try that.
keep_kvm() {
	mkdir "$1/modules"
	dpkg-deb --fsys-tarfile "$APT_STATE"/archives/linux-image-*.deb |
		tar -x -C "$1/modules" --transform 's|.*/||' --wildcards '*/kvm.ko*' '*/irqbypass.ko*'
	find "$1/modules" -name '*.xz' -exec unxz {} +
}

fetch_kernel() {
	local dir=$1 suite=$2 image headers common kbuild

	apt_open "$dir" "$suite" "$DEBIAN_ARCH"
	image=$(apt_dependency "linux-image-$DEBIAN_ARCH" linux-image-)
	headers=linux-headers-${image#linux-image-}
	common=$(apt_dependency "$headers" 'linux-headers-.*-common')
	kbuild=$(apt_dependency "$headers" linux-kbuild-)
	apt_download "$image" "$headers" "$common" "$kbuild:$(dpkg --print-architecture)"
	[ "$GUEST_ARCH" != x86_64 ] || keep_kvm "$dir"
	apt_unpack "$dir" 'linux-image-*' ./boot
	apt_unpack "$dir" '*'
	apt_close

	# The packaged Makefile names its other half by an absolute path.
	sed -i "s|/usr/src/|$dir/usr/src/|" "$dir/usr/src/$headers/Makefile"
	ln -s "usr/src/$headers" "$dir/build"
	ln -s "boot/vmlinuz-${image#linux-image-}" "$dir/Image"
}

kernel_suite() {
	case $1 in
	5.10) echo bullseye ;;
	6.1) echo bookworm ;;
	6.12) echo bookworm-backports ;;
	*) die "no kernel '$1'; name 5.10, 6.1, 6.12, noperf, cfi, debug or a built kernel tree" ;;
	esac
}

# has_kernel NAME|DIR: whether there is one for the guest's architecture.
has_kernel() {
	if [ -d "$1" ]; then
		[ -f "$1/$KERNEL_BOOT_FILE" ]
	else
		[[ $GUEST_ARCH == arm64 || ! $1 =~ ^(noperf|cfi)$ ]]
	fi
}

# A vendor's tree may want a compiler or variables of its own.
add_make_arguments() {
	local arguments

	[ -n "${PMURAW_KERNEL_MAKE:-}" ] || return 0
	read -ra arguments <<<"$PMURAW_KERNEL_MAKE"
	KERNEL_MAKE+=("${arguments[@]}")
	KERNEL_ID+=-$(cksum <<<"$PMURAW_KERNEL_MAKE" | cut -d' ' -f1)
}

# find_kernel NAME|DIR: sets KERNEL_ID, KERNEL_IMAGE and KERNEL_MAKE, the
# arguments with which make builds modules for it.
# shellcheck disable=SC2034 # the callers use them
find_kernel() {
	local dir suite

	if [ -d "$1" ]; then
		dir=$(realpath "$1")
		KERNEL_ID=tree-$(printf %s "$dir" | cksum | cut -d' ' -f1)
		KERNEL_IMAGE=$dir/$KERNEL_BOOT_FILE
		KERNEL_MAKE=("KDIR=$dir")
		[ -f "$KERNEL_IMAGE" ] || die "$KERNEL_IMAGE is missing; build that kernel first"
		! grep -qs '^CONFIG_CC_IS_CLANG=y' "$dir/.config" || KERNEL_MAKE+=(LLVM=1)
	elif [[ $1 =~ ^(noperf|cfi|debug)$ ]]; then
		find_source_kernel "$1"
	else
		suite=$(kernel_suite "$1")
		dir=$CACHE/linux-$1-$GUEST_ARCH
		cached "$dir" fetch_kernel "$suite"
		KERNEL_ID=$1-$GUEST_ARCH
		KERNEL_IMAGE=$dir/Image
		# Debian's headers ask for their own suite's gcc, and for pahole.
		KERNEL_MAKE=("KDIR=$dir/build" "CC=${CROSS}gcc" CONFIG_DEBUG_INFO_BTF_MODULES=)
	fi
	KERNEL_MAKE+=("ARCH=$GUEST_ARCH" "CROSS_COMPILE=$CROSS")
	add_make_arguments
}
