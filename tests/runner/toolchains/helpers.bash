# Plays answers to tasks that need a compiler. Each folder of data/ makes an image of Debian's packages.
# shellcheck disable=SC2016,SC2154

# shellcheck source=../../support/lab.bash
source "${BASH_SOURCE[0]%/*}/../../support/lab.bash"

# new_task NAME IMAGE VERIFY: makes tasks/NAME, into which `has` then writes. To try another release of a runner, name
# an image that has it in PILAB_TEST_TOOLCHAIN.
new_task() {
	TASK=tasks/$1
	mkdir -p "$TASK/fixture"
	jq -n --arg verify "$3" --arg image "${PILAB_TEST_TOOLCHAIN-}" \
		--arg dockerfile "$ROOT/tests/runner/toolchains/data/$2/Dockerfile" \
		'{prompt: "Mend it.", $verify, verify_timeout: "15m"} + if $image == "" then {$dockerfile} else {$image} end' >"$TASK/task.yaml"
}

# has PATH <<<TEXT
has() {
	mkdir -p "$(dirname "$TASK/$1")"
	cat >"$TASK/$1"
	[[ $(head -c 2 "$TASK/$1") != '#!' ]] || chmod +x "$TASK/$1"
}

# solved_by PATH SED_SCRIPT
solved_by() {
	sed "$2" "$TASK/fixture/$1" | has "solution/$1"
}

# sets JSON: adds keys to the task.
sets() {
	jq ". + $1" "$TASK/task.yaml" >task.new && mv task.new "$TASK/task.yaml"
}

# play LABEL COMMAND...: runs the task once for each pair.
play() {
	rm -rf out
	jq -n '{tasks: [$ARGS.positional[0]], jobs: 2, retries: 0,
		models: [$ARGS.positional[1:] | _nwise(2) | {label: .[0], script: [.[1]]}]}' --args "$TASK" "$@" >e.yaml
	lab -0
	tail -n 25 out/trials/*/*/default/1/verify.log
}

# ends LABEL REASON [PART OF THE DETAIL]
ends() {
	holds ".trials[] | select(.model == \"$1\") | .reason == \"$2\" and (.detail | contains(\"${3-}\"))"
}

# knows NAME...: these are all the tests that the last run's check learnt.
knows() {
	diff <(printf '%s\n' "$@" | LC_ALL=C sort) \
		<(jq -r '.cells[0].known_tests.tests[] | sub("^.*\t"; "")' out/plan.json | LC_ALL=C sort)
}

# printed LABEL: its verify.log.
printed() {
	cat out/trials/*/"$1"/default/1/verify.log
}
