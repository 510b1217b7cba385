# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# A newer QEMU than the system's, unpacked into the cache with the libraries that it needs.

fetch_qemu() {
	local dir=$1 package=qemu-system-arm

	[ "$GUEST_ARCH" = arm64 ] || package=qemu-system-x86
	apt_open "$dir" bookworm "$(dpkg --print-architecture)"
	printf 'deb %s bookworm-backports main\n' "$(debian_mirror)" >>"$APT_STATE/sources.list"
	quietly apt-get "${APT_OPTIONS[@]}" --error-on=any update
	apt_download_with_dependencies --target-release bookworm-backports "$package"
	apt_unpack "$dir" '*'
	apt_close
}

# find_qemu VERSION|'': sets EMULATE to the command that starts it.
find_qemu() {
	local dir=$CACHE/qemu-$1-$GUEST_ARCH triplet loader

	EMULATE=("$EMULATOR")
	[ -n "$1" ] || return 0
	[ "$1" = 10 ] || die "the lab can fetch QEMU 10, not '$1'; drop --qemu for the system's"
	cached "$dir" fetch_qemu

	# Its C library must come with its own loader, whatever the system's is.
	triplet=$(uname -m)-linux-gnu
	loader=("$dir/lib/$triplet"/ld-linux*)
	EMULATE=("${loader[0]}" --library-path "$dir/lib/$triplet:$dir/usr/lib/$triplet"
		"$dir/usr/bin/$EMULATOR" -L "$dir/usr/share/qemu" -L "$dir/usr/share/seabios")
	[[ $("${EMULATE[@]}" --version) == *"version $1."* ]] ||
		die "bookworm-backports no longer has QEMU $1; drop --qemu for the system's"
}
