#!/usr/bin/env bats
# The tests' own helpers must be able to fail.
# shellcheck disable=SC2016

load lab

setup() { lab_setup; }

# holds_of TEXT FILTER
holds_of() {
	output=$1 holds "$2"
}

@test "holds needs JSON, and at least one value, all of them true" {
	holds_of '{"a": [1, 1]}' '.a[] == 1'
	holds_of '1 1' '. == 1'
	for text in '' ' ' 'Segmentation fault' '{"a": 1' '{} and more'; do
		run -1 holds_of "$text" true
	done
	for filter in false '.a[] == 1' '.a[] | select(. == 3) | true' .a .b 'true, error' 'all(.b[]?; true)' '[] | all' '('; do
		run -1 holds_of '{"a": [2, 1]}' "$filter"
	done
	run -1 holds_of '2 1' '. == 1'
}

@test "holds and logged fail on a file that is empty, missing or cut" {
	echo '{"a": 1}' >whole
	holds '.a == 1' whole
	logged 'map(.a) == [1]' whole
	touch empty
	printf '{"a": 1}\n{"a"' >halved
	for file in empty missing halved; do
		run -1 holds true $file
		run -1 logged true $file
	done
}

@test "lab expects exit 0, unless it is given another" {
	export PILAB=$PWD/pilab
	printf '#!/bin/sh\necho "$*"\neval "$THEN"\n' >pilab
	chmod +x pilab
	THEN='exit 0' lab --jobs 2
	THEN='exit 3' lab -3 --jobs 2
	[[ $output == 'run e.yaml --out out --json --jobs 2' ]]
	THEN='exit 3' run -1 lab
	THEN='exit 0' run -1 lab -3
	THEN='ulimit -c 0; kill -SEGV $$' run -1 lab
}

@test "nothing is absent from no text, and a command that fails has not printed nothing" {
	lacks some other
	run -1 lacks some so
	run -1 lacks '' other
	run -1 contains some ''
	output=$'a\tb\n' has_no_escapes
	for text in '' $'\033[1m' $'\xc2\x9b'; do
		output=$text has_no_escapes && false
	done
	prints_nothing true
	run -1 prints_nothing echo some
	run -1 prints_nothing false
}

@test "every run in a bats file names its exit status" {
	run -1 grep -rnP --include='*.bats' '^\s*(\w+=[^\s(]* )*run (?!"?-[0-9$])' "$ROOT/tests" --exclude-dir=node_modules
}
