# shellcheck shell=bash
# For the tests of commands that read stored runs.

# Markup, a formula, a table's bar, terminal escapes, a bidi override and characters that XML forbids, as JSON text.
# shellcheck disable=SC2034
HOSTILE='=1+1|</script><img src=x onerror=alert(1)>]]>&\",\u001b[2J\u009b\u0007\u202e\uffff\nnext'

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# make_run DIR SPEC: make-run.mjs describes the SPEC.
make_run() {
	node "$BATS_TEST_DIRNAME/../report/make-run.mjs" "$@"
}

# holds FILTER: jq finds it true of $output.
# shellcheck disable=SC2154
holds() {
	jq -e 'def near($x): (. - $x | fabs) < 0.0001; '"$1" <<<"$output" >/dev/null
}

# says TEXT: $output has it, wherever its lines were broken.
says() {
	[[ $(tr -s ' \n' ' ' <<<"$output") == *"$1"* ]]
}

has_no_escapes() {
	! LC_ALL=C grep -aqP '[\x00-\x08\x0b-\x1f\x7f]|\xc2[\x80-\x9f]' <<<"$output"
}
