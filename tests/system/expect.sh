# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2034 # the tests end with $failed
#
# Checks that let a test go on after a failure.

failed=0

# expect CLAIM FOUND EXPECTED
expect() {
	if [ "$2" = "$3" ]; then
		echo "ok    $1"
	else
		printf 'FAIL  %s\nexpected: %s\nfound:    %s\n' "$1" "$3" "$2"
		failed=1
	fi
}

# expect_match CLAIM FOUND GLOB
expect_match() {
	# shellcheck disable=SC2053 # it is meant as a pattern
	if [[ $2 == $3 ]]; then expect "$1" '' ''; else expect "$1" "$2" "like $3"; fi
}
