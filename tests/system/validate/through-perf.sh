# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=dash
#
# The guest's half of ../validate-perf.test.

# All but the two of collisions, which the kernel's driver does not always report.
LEAST_CHECKS=51
LEAST_SAMPLES=100

fail() {
	cat output
	echo "FAIL  $*"
	exit 1
}

# expect STATUS COMMAND...: leaves what it prints in "output".
expect() {
	local wanted=$1

	shift
	"$@" >output 2>&1
	[ $? -eq "$wanted" ] || fail "'$*' did not end with status $wanted"
}

has() {
	grep -q -e "$1" output || fail "that lacks '$1'"
}

# The first number in the output's JSON under this key.
number() {
	sed -n "s/^ *\"$1\": \([0-9]*\).*/\1/p" output | head -n 1
}

checks_pass() {
	expect 0 pmuraw validate --json --backend perf spe
	has '"backend": "perf"'
	[ "$(number pass)" -ge $LEAST_CHECKS ] || fail "fewer than $LEAST_CHECKS checks passed"
	echo "validate: $(number pass) checks of SPE pass through perf"
}

# Without jitter, the period can keep step with dd's loop and hit only a few of its functions.
recording_is_read() {
	expect 0 pmuraw record --backend perf -e arm_spe/jitter=1/ -o spe.data -- \
		dd if=/dev/zero of=/dev/null bs=1 count=1000
	expect 0 pmuraw report --json -i spe.data
	has 'perf back end'
	has '"comm": "dd".*"symbol": "vfs_write"'
	[ "$(number samples)" -ge $LEAST_SAMPLES ] || fail "fewer than $LEAST_SAMPLES samples"
	echo "record: $(number samples) samples of SPE come through perf"
}

seed_fault() {
	expect 0 rmmod arm_spe_pmu
	expect 0 rmmod pmuraw_model
	# shellcheck disable=SC2046 # each parameter is a word
	expect 0 insmod /pmuraw.ko $(cat /lab/params) "fault=$1"
	expect 0 insmod arm_spe_pmu.ko
}

fault_fails_and_keeps_its_buffer() {
	[ ! -e pmuraw-failures ] || fail "a run without a failure kept a buffer"
	seed_fault spe-pc-off-by-one
	expect 1 pmuraw validate --backend perf spe.pc.executed
	has 'the loop always branches over the instruction at'
	expect 0 pmuraw decode --spe pmuraw-failures/spe.pc.executed.cpu0.spe
	[ "$(grep -c RETIRED output)" -ge $LEAST_SAMPLES ] || fail "the buffer has too few records"
	echo "validate: a seeded fault fails through perf, and keeps its buffer"
}

expect 0 insmod arm_spe_pmu.ko
checks_pass
recording_is_read
fault_fails_and_keeps_its_buffer
