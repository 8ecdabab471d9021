#!/usr/bin/env bats
# A run as format 1 stored it, which every later release must read, resume, regrade and replay. Never edit its files.
# shellcheck disable=SC2154 # bats sets $stderr and gives each test a subshell; single quotes hold the agent's commands

load ../support/lab

setup() {
	lab_setup
	cp -r "$ROOT/tests/store/data/format-1/." .
	TRIAL=out/trials/task/uneven/default/1
}

teardown() { lab_teardown; }

@test "it is reported on, in every format" {
	run -0 --separate-stderr "$PILAB" report out --format json
	holds '.format == 1 and (.complete | not) and [.arms[] | [.model, .passes, .fails, .errors]] == [["uneven", 1, 1, 0], ["limited", 0, 0, 2]]'
	holds '.trials[0] | .cost_usd > 0 and .tokens.input > 0 and .tests_touched == ["test_mine.py"]'
	for format in table md csv junit html; do
		run -0 --separate-stderr "$PILAB" report out --format $format
		contains "$output" uneven
	done
	run -0 --separate-stderr "$PILAB" show "$TRIAL"
	contains "$output" 'touch done'
	"$PILAB" show "$TRIAL" --checkout tree
	[ -e tree/done ]
}

@test "it resumes and tops up, keeping its verdicts and its spending" {
	cp "$TRIAL"/result.json before.json
	sed -i 's/{status: 429}/touch done/' e.yaml
	lab --trials 3
	contains "$stderr" '2 of 6 trials are done'
	holds '[.arms[] | [.passes, .fails]] == [[2, 1], [3, 0]] and [.trials[] | select(.model == "limited") | .requests] == [5, 5, 3]'
	cmp before.json "$TRIAL"/result.json
}

@test "it is regraded and replayed" {
	run -0 "$PILAB" regrade out
	contains "$output" '0 verdicts and 0 costs changed'
	run -0 --separate-stderr "$PILAB" replay "$TRIAL"
	contains "$output" PASS
	lacks "$output" 'difference: tests'
}
