# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# Drives a headless Chromium, through a ChromeDriver of its own. Files go into the current directory.

driver_pid='' driver_url=''

# webdriver PATH JSON: prints the answer's value.
webdriver() {
	curl -sS --noproxy '*' --fail-with-body --max-time 120 -d "$2" "$driver_url$1" | jq -r .value
}

visit() {
	webdriver /url "$(jq -n --arg url "file://$1" '{ $url }')" >/dev/null
}

open_browser() {
	local port='' flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
		--disable-background-networking --disable-component-update --disable-dev-shm-usage
		'--host-resolver-rules=MAP * ~NOTFOUND' '--window-size=1200,600' "--user-data-dir=$PWD/profile")

	"$LAB/setup" chromium chromium-driver curl jq
	[ "$(id -u)" -ne 0 ] || flags+=(--no-sandbox)
	: >driver.log
	chromedriver --port=0 >driver.log 2>&1 &
	driver_pid=$!
	for _ in {1..300}; do
		port=$(sed -n 's/.*successfully on port \([0-9]*\).*/\1/p' driver.log)
		[ -z "$port" ] || break
		sleep 0.2
	done
	[ -n "$port" ] || die "ChromeDriver did not start: $(cat driver.log)"

	driver_url=http://127.0.0.1:$port/session
	driver_url+=/$(webdriver '' "$(printf '%s\n' "${flags[@]}" | jq -Rn --arg binary "$(command -v chromium)" \
		'{ capabilities: { alwaysMatch: { "goog:chromeOptions": { $binary, args: [inputs] } } } }')" |
		jq -r .sessionId)
	visit "$1"
}

close_browser() {
	[ -n "$driver_pid" ] || return 0
	curl -s --noproxy '*' -X DELETE "$driver_url" >/dev/null || :
	kill "$driver_pid"
}

# in_page SCRIPT: prints what it returns.
in_page() {
	webdriver /execute/sync "$(jq -n --arg script "$1" '{ $script, args: [] }')"
}

# click XPATH: with the pointer, in the middle of the element.
click() {
	local element

	element=$(webdriver /element "$(jq -n --arg value "$1" '{ using: "xpath", $value }')")
	webdriver /actions "$(jq -n --argjson origin "$element" '{ actions: [{ type: "pointer", id: "mouse", actions: [
		{ type: "pointerMove", $origin, x: 0, y: 0 }, { type: "pointerDown", button: 0 },
		{ type: "pointerUp", button: 0 }] }] }')" >/dev/null
}

answer_prompt() {
	webdriver /alert/text "$(jq -n --arg text "$1" '{ $text }')" >/dev/null
	webdriver /alert/accept '{}' >/dev/null
}
