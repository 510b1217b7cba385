# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash disable=SC2154 # describe sets $source
#
# What the compiler makes of the public headers. arm64 and x86-64 lay them out alike.

# Object-like macros and enumerators by value, so that the way they are written is free to change.
describe_constants() {
	local name

	gcc -E -dM headers.c >macros
	{
		cat headers.c - <<'END'
#include <stdio.h>
static void text(const char *name, const char *value) { printf("constant %s\t%s\n", name, value); }
static void number(const char *name, unsigned long long value) { printf("constant %s\t%#llx\n", name, value); }
#define SHOW(name) _Generic(name, char *: text, default: number)(#name, name);
int main(void) {
END
		for name in $(sed -nE 's/^#define (PMURAW_\w+) [^ ].*/\1/p' macros) \
			$(gcc -E -P headers.c | grep -owE 'PMURAW_\w+'); do
			echo "SHOW($name)"
		done
		echo '}'
	} >constants.c
	gcc -o constants constants.c
	./constants
	sed -nE '/^#define pmuraw_\w+\(/I{ s/ //g; s/^#define(\w+)/macro \1\t/p }' macros
}

# Reserved members are left out, since later ones may take their place.
describe_structures() {
	local line structure member='^(.*) ([a-z0-9_]+)([^ ;]*); /\* ([0-9: ]+) ([0-9]+) \*/'

	gcc -g -fno-eliminate-unused-debug-types -c headers.c
	pahole --prefix_filter=pmuraw_ headers.o | sed -E 's/\b(const|volatile)\b//g; s/\s+/ /g' | while read -r line; do
		if [[ $line =~ ^(struct|union)\ (pmuraw_[a-z0-9_]+)\ \{ ]]; then
			structure=${BASH_REMATCH[2]}
		elif [[ $line =~ ^/\*\ size:\ ([0-9]+) ]]; then
			printf 'size %s\t%s\n' "$structure" "${BASH_REMATCH[1]}"
		elif [[ $line =~ $member && ${BASH_REMATCH[2]} != reserved ]]; then
			printf 'member %s.%s\t%s%s, %s bytes at %s\n' "$structure" "${BASH_REMATCH[2]}" \
				"${BASH_REMATCH[1]/\}/struct}" "${BASH_REMATCH[3]}" "${BASH_REMATCH[5]}" "${BASH_REMATCH[4]}"
		fi
	done
}

describe_functions() {
	# On a hit, ccache would not write the file.
	CCACHE_DISABLE=1 gcc -fsyntax-only -aux-info prototypes headers.c
	sed -nE -e 's/.*\*\/ extern (.*\b(pmuraw_\w+) \(.*);$/function \2\t\1/p' \
		-e 's/.*\*\/ static [^(]*\b(pmuraw_\w+) \(.*/function \1\tinline/p' prototypes
	gcc -E -P headers.c | sed -nE 's/^typedef (.*\b(pmuraw_\w+)\(.*);$/type \2\t\1/p'
}

describe_headers() {
	printf '#include "%s"\n' "$source"/{lib/include,kmod/uapi}/*.h >headers.c
	printf 'header %s\tinstalled\n' "$source"/{lib/include,kmod/uapi}/*.h | sed "s|$source/||"
	describe_constants
	describe_structures
	describe_functions
}
