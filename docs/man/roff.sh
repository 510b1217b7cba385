# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# What the two writers of man pages share.

CHECKOUT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
umask 022

# Filters text, so that roff prints it as it is and it can be pasted into a shell.
escape() {
	sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/^\./\\\&./'
}

# begin_page NAME SECTION SUMMARY
begin_page() {
	local changed

	changed=${SOURCE_DATE_EPOCH:-$(stat -c %Y "$CHECKOUT/VERSION")}
	printf '.TH %s %s %(%F)T "pmuraw %s"\n' "${1^^}" "$2" "$changed" "$(<"$CHECKOUT/VERSION")"
	printf '.nh\n.ad l\n.SH NAME\n'
	escape <<<"$1 - $3"
}

# see_also NAME.SECTION...
see_also() {
	local page

	echo '.SH SEE ALSO'
	for page; do
		printf '.BR %s (%s),\n' "${page%.*}" "${page##*.}"
	done | sed -e 's/-/\\-/g' -e '$s/,$//'
}
