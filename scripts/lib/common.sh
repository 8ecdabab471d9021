# shellcheck shell=bash
# What every script here starts from. They run at the top of the checkout.

say() {
	printf '%s\n' "$*" >&2
}

die() {
	say "${0##*/}: $*"
	exit 2
}

has() {
	command -v "$1" >/dev/null
}

# Prints the comment at the head of the running script.
usage() {
	sed -n '2,/^[^#]/s/^# \{0,1\}//p' "scripts/${0##*/}"
}

cores() {
	getconf _NPROCESSORS_ONLN
}

as_root() {
	if ((EUID == 0)); then
		"$@"
	elif has sudo; then
		sudo "$@"
	else
		die "this step needs root, and there is no sudo: $*"
	fi
}

# Runs a long step, and shows its output only if it fails.
quietly() {
	local output status=0

	output=$("$@" 2>&1) || status=$?
	if ((status != 0)); then
		tail -n 40 <<<"$output" >&2
	fi
	return "$status"
}
