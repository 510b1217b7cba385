# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# Bash completion for pmuraw. Every word comes from the tool: its --help, and its list.

# _pmuraw_commands TOOL
_pmuraw_commands() {
	"$1" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z0-9-]*\) .*/\1/p'
}

# _pmuraw_options TOOL COMMAND: a line for each, with the name of its value if it takes one.
_pmuraw_options() {
	local words word value

	while read -ra words; do
		value=${words[-1]}
		[[ $value != -* ]] || value=''
		for word in "${words[@]}"; do
			[[ $word != -* ]] || printf '%s %s\n' "${word%,}" "$value"
		done
	done < <("$1" help "$2" 2>/dev/null |
		sed -nE 's/^ {2,6}((--?[[:alnum:]-]+, )*--?[[:alnum:]-]+( [^ ]+)?)(  .*| [a-z].*)?$/\1/p')
}

# _pmuraw_offer PREFIX: adds the lines of its input that go on from the caller's $word.
# Not compgen -W, which would expand the names of events.
_pmuraw_offer() {
	local line

	while read -r line; do
		line=$1$line
		[[ $line != "$word"* ]] || COMPREPLY+=("${line:kept}")
	done
}

# _pmuraw_events TOOL: tracepoints are many, so they wait for a colon.
_pmuraw_events() {
	local name=${word##*[,\{=]} classes=()

	[[ $name != *:* ]] || classes=(tracepoint)
	_pmuraw_offer "${word%"$name"}" < <("$1" list "${classes[@]}" 2>/dev/null |
		sed -n 's/^  \([^ ]\+\).*/\1/p')
}

# _pmuraw_value TOOL OPTION VALUE PREFIX
_pmuraw_value() {
	if [[ $2 == -e || $2 == --event ]]; then
		_pmuraw_events "$1"
	elif [[ $3 == *'|'* ]]; then
		_pmuraw_offer "$4" < <(tr '|' '\n' <<<"${3%%[*}" | grep '^[a-z]')
	elif [[ $3 == DIR ]]; then
		compopt -o dirnames 2>/dev/null
	elif [[ $3 == FILE* || $3 == PROGRAM ]]; then
		compopt -o default 2>/dev/null
	fi
}

# _pmuraw_argument TOOL COMMAND PREVIOUS
_pmuraw_argument() {
	local option value usage

	while read -r option value; do
		if [[ $value && $word == "$option="* ]]; then
			_pmuraw_value "$1" "$option" "$value" "$option="
			return
		elif [[ $value && $3 == "$option" ]]; then
			_pmuraw_value "$1" "$option" "$value" ''
			return
		fi
	done < <(_pmuraw_options "$1" "$2")

	usage=$("$1" help "$2" 2>/dev/null | sed -n 1p)
	if [[ $word == -* ]]; then
		_pmuraw_offer '' < <(_pmuraw_options "$1" "$2" | cut -d' ' -f1 && echo --help)
	elif [[ $usage =~ \[([a-z]+(\|[a-z]+)+) ]]; then
		_pmuraw_offer '' <<<"${BASH_REMATCH[1]//|/$'\n'}"
	elif [[ $usage == *COMMAND* && $word && $word != */* && $3 =~ ^(--|$2)$ ]]; then
		_pmuraw_offer '' < <(compgen -c -- "$word")
	else
		compopt -o default 2>/dev/null
	fi
}

_pmuraw() {
	local tool=${1/#\~\//$HOME/} line=${COMP_LINE:0:COMP_POINT} words word kept

	# Bash breaks words at : and = too, and replaces only the last piece, which is $2.
	read -ra words <<<"$line"
	[[ $line != *[[:space:]] ]] || words+=('')
	word=${words[-1]}
	kept=$((${#word} - ${#2}))
	COMPREPLY=()

	if [[ ${#words[@]} -eq 2 && $word == -* ]]; then
		_pmuraw_offer '' <<<$'--help\n--version'
	elif [[ ${#words[@]} -eq 2 || ${words[1]} == help ]]; then
		_pmuraw_offer '' < <(_pmuraw_commands "$tool")
	elif [[ $kept -lt 0 || " ${words[*]:0:${#words[@]}-2} " == *' -- '* ]]; then
		compopt -o default 2>/dev/null
	else
		_pmuraw_argument "$tool" "${words[1]}" "${words[-2]}"
	fi
	return 0
}

complete -F _pmuraw pmuraw
