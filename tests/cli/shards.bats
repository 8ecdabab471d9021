#!/usr/bin/env bats
# shellcheck disable=SC2154

load ../support/lab

setup() { lab_setup; }
teardown() { lab_teardown; }

# shard INDEX/COUNT [-N] ARGUMENTS...
shard() {
	run_checked "$PILAB" run e.yaml --shard "$1" --out "shards/${1%/*}" --json -- "${@:2}"
}

pool() {
	run -0 --separate-stderr "$PILAB" report "$@" --format json
}

planned() {
	local plan

	plan=$("$PILAB" run "$1" --shard "$2" --dry-run --json) && jq -c '.trials[]' <<<"$plan"
}

@test "the split is the same from any place, and leaves out no trial" {
	local part

	mkdir here there
	for part in b Z a; do cp -r "$TASKS/quick" "here/$part"; done
	for part in a Z b; do cp -r "$TASKS/quick" "there/$part"; done
	printf '%s\n' "tasks: ['*']" 'trials: 3' 'models: [{label: x, script: [ls]}, {label: y, script: [ls]}]' |
		tee here/e.yaml >there/e.yaml
	for part in 1 2 3 4; do
		planned here/e.yaml "$part/4" >first
		(cd there && LC_ALL=C.UTF-8 planned e.yaml "$part/4") >second
		cmp first second
		cat first >>all
	done
	planned here/e.yaml 1/1 >whole
	diff <(sort all) <(sort whole)
	[ "$(wc -l <all)" -eq 18 ]
}

@test "shards pool: each is complete by itself, a copy counts once, a missing one is named, and an empty one is fine" {
	experiment quick '{label: good, script: [touch done]}' '{label: bad, script: [ls]}' <<<'trials: 1'
	shard 1/3 --fail-under 100%
	holds '.complete and ([.trials[].model] == ["good"])'
	shard 3/3
	holds '.trials == []'
	pool shards
	holds '(.complete | not) and any(.warnings[]; contains("Shard 2/3 is missing"))'

	shard 2/3
	cp -r shards/1 shards/copy
	pool shards
	holds '.complete and ([.arms[] | [.model, .passes, .fails]] == [["good", 1, 0], ["bad", 0, 1]])'

	# As a CI system's artifacts arrive.
	find shards -name '.*' -prune -exec rm -r {} +
	find shards -type d -empty -delete
	pool shards
	holds '.complete and (.trials | length == 2)'
	run -0 "$PILAB" show shards/1/trials/quick/good/default/1 --checkout tree
	[ -e tree/done ]

	run -2 "$PILAB" run e.yaml --shard 2/3 --out shards/1
	contains "$output" 'holds shard 1/3'
}

@test "a shard gets its part of the budget" {
	experiment quick '{label: m, script: [touch done], price: {input: 1000, output: 1000}}' <<-'YAML'
		trials: 8
		jobs: 1
		budget: {usd: 4}
	YAML
	shard 1/4 -3
	contains "$stderr" "budget of \$1 is spent"
	holds '.trials[1].reason == "budget"'
}
