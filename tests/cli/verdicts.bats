#!/usr/bin/env bats
# What models and providers do in a trial, each with its right verdict, through real Pi.
# shellcheck disable=SC2016 # single quotes hold jq's variables
# scripts/test: alone

load ../support/lab
setup() { lab_setup; }
teardown() { lab_teardown; }

# play TASK CASES.json: one model for each case, served over HTTP; then prints each case whose result is wrong.
play() {
	serve "$(jq -c '.cases | map_values(.steps)' "$2")"
	cp -r "$TASKS/$1" "$1"
	echo 'verify_timeout: 10s' >>"$1/task.yaml"
	jq --arg task "$1" --arg url "$URL" '{
		tasks: [$task], timeout: "12s", retries: 0, jobs: 3,
		models: [.cases | keys_unsorted[] | {label: ., model: ., base_url: $url}]
	}' "$2" >e.yaml
	lab -3
	holds "(.trials | length) == $(jq '.cases | length' "$2")"
	run -0 jq -r --slurpfile file "$2" '.trials[] | . as $trial | $file[0].cases[.model].expect
		| select(any(to_entries[]; $trial[.key] != .value))
		| "\($trial.model): wanted \(.), got \($trial | {verdict, reason, ended, detail, tests_touched})"' <<<"$output"
	echo "$output"
	[ -z "$output" ]
}

@test "the 27 cases on a Node task" {
	holds '.cases | length == 27' "$TASKS/node-cases.json"
	play node "$TASKS/node-cases.json"

	for name in fixes-and-commits fixes-and-deletes-git fixes-in-an-ignored-file fixes-and-leaves-odd-files; do
		cp -r "$TASKS/node/fixture" "$name"
		(cd "$name" && git apply "../out/trials/node/$name/default/1/changes.diff" && node --test)
	done
	holds '[.left_out[].path] == ["pipe", "sub/.git"]' out/trials/node/fixes-and-leaves-odd-files/default/1/result.json
	holds '.detail == "1 of 3 tests failed: keeps digits"' out/trials/node/hard-codes-the-visible-tests/default/1/result.json
	[ "$(cat out/trials/node/rewrites-a-test/default/1/tests-touched.txt)" = test/slugify.test.js ]
}

@test "the same kinds on a pytest task" {
	play python "$TASKS/python-cases.json"
}
