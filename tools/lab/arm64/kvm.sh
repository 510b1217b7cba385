# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2034,SC2154 # the options are those of tools/lab/run
#
# --kvm: the emulated machine boots a host, whose own QEMU runs the lab's guest under KVM.

fetch_kvm_host() {
	local sysroot=$1/sysroot root=$1/root

	mkdir -p "$sysroot"/usr/{bin,lib} "$root"/{bin,lib,dev,proc,sys}
	ln -s usr/bin usr/lib "$sysroot/"
	apt_open "$1" "$(host_suite)" "$DEBIAN_ARCH"
	apt_download_with_dependencies busybox-static "$QEMU_PACKAGE"
	apt_unpack "$sysroot" '*' --exclude=./usr/share
	apt_close
	cp "$sysroot"/usr/bin/{busybox,"$EMULATOR"} "$root/bin/"
	copy_libraries "$sysroot" "$root" "$root/bin/$EMULATOR"
	pack_archive "$root" >"$1/base.cpio"
	rm -rf "$sysroot" "$root"
}

check_kvm_options() {
	[ "$el2" = off ] || die "a guest of KVM starts at EL1; drop --el2, or --kernel gki"
	[ -z "$acpi$beneath" ] || die "KVM's guest boots directly; drop --acpi and --beneath"
	[ ${#overlays[@]} -eq 0 ] ||
		die "KVM's guest keeps QEMU's device tree; drop --overlay, or the model or fault that needs one"
	el2=on memory=2G
}

# The guest's serial ports lead to the host's, so that the lab sees no difference.
print_guest_command() {
	local guest=("$EMULATOR" -accel kvm -cpu host -machine 'virt,gic-version=3,its=off' -smp "$smp" -m 512M
		-nodefaults -display none -no-reboot -kernel /Image -initrd /initramfs -append "$append")
	local number ports=pci-serial-4x

	if [ -z "$command" ]; then
		guest+=(-chardev 'stdio,id=console,signal=off' -serial chardev:console)
	else
		for number in 0 1 2; do
			guest+=(-chardev "file,id=port$number,path=/dev/ttyS$number")
			ports+=",chardev$((number + 1))=port$number"
		done
		guest+=(-device "$ports" -serial file:/dev/console)
	fi
	echo "${guest[*]@Q}"
}

boot_kvm_host() {
	local base root=$work/host image host_append="$KERNEL_ARGUMENTS console=ttyAMA0"

	base=$CACHE/kvm-host-$(host_suite)-$GUEST_ARCH
	cached "$base" fetch_kvm_host
	image=$(find_kernel "$kvm" && echo "$KERNEL_IMAGE")
	[ "$kvm" != gki ] || host_append+=" $PROTECTED_KVM"

	mkdir "$root"
	cp "$LAB/arm64/kvm-init" "$root/init"
	cp "$KERNEL_IMAGE" "$root/Image"
	mv "$work/initramfs" "$root/"
	print_guest_command >"$root/guest"
	{ cat "$base/base.cpio" && pack_archive "$root"; } >"$work/initramfs"
	qemu+=(-kernel "$image" -initrd "$work/initramfs" -append "$host_append")
}
