# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154 # the options are those of tools/lab/run
#
# Packs a guest, boots it, and brings back its output, status and files.

ALARMS='\[#1\]|WARNING:|BUG:|UBSAN:|blocked for more than|Oops|Kernel panic|Call trace:|rcu.*stall|nobody cared'
ALARMS+='|unchecked MSR access|NMI received for unknown reason'

# Addresses change how many instructions a program takes, so they are kept fixed.
KERNEL_ARGUMENTS='norandmaps cryptomgr.notests loglevel=5 panic=-1 oops=panic panic_on_warn=1'

make_initramfs() {
	local root=$work/root

	mkdir -p "$root"/{bin,lib,lab,home}
	cp "$LAB/init" "$root/init"
	cp "$BUILD/linux-$KERNEL_ID/pmuraw${model:+-model}.ko" "$root/pmuraw.ko"
	cp "$PROGRAMS/static/pmuraw" "$root/bin/"
	cp "$PROGRAMS/libpmuraw.so.0" "$root/lib/"
	[ ! -d "${KERNEL_IMAGE%/*}/modules" ] || cp -r "${KERNEL_IMAGE%/*}/modules" "$root/lib/"
	[ ${#copies[@]} -eq 0 ] || cp -rL -- "${copies[@]}" "$root/home/"
	[ ${#gets[@]} -eq 0 ] || printf '%s\n' "${gets[@]}" >"$root/lab/get"
	[ -z "${PMURAW_COVERAGE:-}" ] || touch "$root/lab/"{get,coverage}
	[ -z "$command" ] || printf '%s\n' "$command" >"$root/lab/command"
	[ -z "$load" ] || printf '%s\n' "$params" >"$root/lab/params"
	add_board_files "$root"
	cat "$USERLAND/base.cpio" >"$work/initramfs"
	pack_archive "$root" >>"$work/initramfs"
}

# Has QEMU load the kernel itself, which is how a board boots unless it knows better.
boot_kernel() {
	qemu+=(-kernel "$KERNEL_IMAGE" -initrd "$work/initramfs" -append "$append")
}

# Writes the tree of the machine, as it is described so far, to $work/guest.dtb.
dump_device_tree() {
	quietly "${EMULATE[@]}" "${qemu[@]}" -machine "dumpdtb=$work/guest.dtb"
}

# apply_overlays FILE.dtso...: to $work/guest.dtb.
apply_overlays() {
	local source

	for source; do
		mv "$work/guest.dtb" "$work/base.dtb"
		quietly dtc -@ -I dts -O dtb -o "$work/overlay.dtbo" "$source"
		quietly fdtoverlay -i "$work/base.dtb" -o "$work/guest.dtb" "$work/overlay.dtbo"
	done
}

describe_machine() {
	qemu=(-nodefaults -display none -no-reboot -m "$memory" -cpu "$cpu" -smp "$smp")
	[ -z "$icount_shift" ] || qemu+=(-icount "shift=$icount_shift,sleep=off")
	append=$KERNEL_ARGUMENTS$append
	describe_board
}

# Two serial ports carry standard output and standard error. A third has the archive of --get, and
# then a line with the status: beside its console, Debian's kernel for RISC-V has room for no more.
run_guest() {
	local port ports=pci-serial-4x number=0

	mkfifo "$work/stdout" "$work/stderr"
	for port in stdout stderr results; do
		qemu+=(-chardev "file,id=$port,path=$work/$port")
		ports+=",chardev$((++number))=$port"
	done

	# Holding the pipes open here lets their readers end even if QEMU never starts.
	cat "$work/stdout" &
	cat "$work/stderr" >&2 &
	exec 7>"$work/stdout" 8>"$work/stderr"
	timeout --foreground "$timeout" "${EMULATE[@]}" "${qemu[@]}" -device "$ports" \
		-serial "file:$work/console" </dev/null >"$work/qemu" 2>&1 &
	guest=$!
	wait "$guest" || outcome=$?
	guest=''
	exec 7>&- 8>&-
	wait
}

# Shows the console from the kernel's first warning on or, if there is none, its last lines.
fail_with_console() {
	cat "$work/qemu" >&2
	[ ! -e "$work/console" ] ||
		{ grep -aE -m 1 -B 5 -A 120 "$ALARMS" "$work/console" || tail -n 60 "$work/console"; } |
		tr -d '\r\033' >&2
	die "$1"
}

finish() {
	local status file number=0

	[ "$outcome" -ne 124 ] || fail_with_console "the guest hung for $timeout seconds"
	[ "$outcome" -eq 0 ] || fail_with_console "QEMU failed with status $outcome"
	! grep -qaE "$ALARMS" "$work/console" || fail_with_console "the guest's kernel warned or crashed"
	! grep -qaE "$ALARMS" "$work/qemu" || fail_with_console "the guest broke a rule of the model"
	status=$(tail -n 1 "$work/results" | tr -cd '[:print:]')
	[[ $status =~ ^[0-9]+$ ]] || fail_with_console "${status:-the guest reported no status}"

	head -n -1 "$work/results" | head -c -1 >"$work/files"
	[ ! -s "$work/files" ] || tar -xzf "$work/files" -C "$work" --no-same-owner
	[ ! -d "$work/got/coverage$PROGRAMS" ] ||
		mv "$work/got/coverage$PROGRAMS/obj" "$(mktemp -d "$PMURAW_COVERAGE/$GUEST_ARCH.XXXXXX")"
	[ ! -d "$work/got/module-coverage" ] ||
		mv -T "$work/got/module-coverage" "$(mktemp -d "$PMURAW_COVERAGE/$GUEST_ARCH.module.XXXXXX")"
	for file in "${gets[@]}"; do
		[ -f "$work/got/$((++number))" ] || die "the guest has no file $file"
		mv "$work/got/$number" "$(basename -- "$file")"
	done
	exit "$status"
}

clean_up() {
	[ -z "$guest" ] || kill "$guest"
	rm -rf "$work"
}

# Ends the script with the command's status.
boot_guest() {
	work=$(mktemp -d) guest='' outcome=0
	trap clean_up EXIT
	make_initramfs
	describe_machine

	if [ -z "$command" ]; then
		"${EMULATE[@]}" "${qemu[@]}" -serial mon:stdio
	else
		run_guest
		finish
	fi
}
