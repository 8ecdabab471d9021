#!/usr/bin/env bats
# `pilab import polyglot`, on small exercises in the benchmark's layout. Only Python's are run: the others need toolchains.

load ../support/lab

setup() {
	lab_setup
}

# put PATH TEXT: inside the exercise that was made last.
put() {
	mkdir -p "$(dirname "$EXERCISE/$1")"
	printf '%b\n' "$2" >"$EXERCISE/$1"
}

# exercise LANGUAGE NAME SOLUTIONS TEST EXAMPLES: lists are separated by spaces. Every answer holds the word SECRET.
exercise() {
	local file
	EXERCISE=set/$1/exercises/practice/$2
	put .docs/instructions.md 'Double a number.'
	put .approaches/one/content.md SECRET
	put .meta/config.json "$(jq -n '{authors: ["pilab"], files: ($ARGS.named | map_values(split(" ")))}' \
		--arg solution "$3" --arg test "$4" --arg example "$5")"
	for file in $3 $4; do put "$file" stub; done
	for file in $5; do put "$file" "SECRET $file"; done
}

python_exercise() {
	exercise python "$1" double.py double_test.py .meta/example.py
	put double.py 'def double(n):\n    pass'
	put double_test.py 'from double import double\ndef test_two():\n    assert double(2) == 4'
	put .meta/example.py 'def double(n):\n    return 2 * n  # SECRET'
}

files_in() {
	(cd "$1" && find . -type f | cut -c 3- | LC_ALL=C sort | xargs)
}

@test "an exercise becomes a sound task with no answer in sight, and the set runs at once" {
	python_exercise double
	put .docs/introduction.md 'First.'
	put .docs/instructions.append.md 'Last.'
	put .docs/hints.md SECRET
	put .articles/speed/code.py SECRET
	put __pycache__/double.pyc SECRET
	echo 'Who made these.' >set/README.md
	run -0 "$PILAB" import polyglot set --out 'my tasks'
	mv 'my tasks' moved
	[[ $(files_in moved/python-double/fixture) == 'double.py double_test.py' ]]
	[[ $(grep -rl SECRET moved) == moved/python-double/solution/double.py ]]
	contains "$(<moved/python-double/prompt.md)" $'First.\n\nDouble a number.\n\nLast.\n\n---\n\nDo this by editing double.py.'
	contains "$(<moved/python-double/task.yaml)" 'by pilab'
	contains "$(<moved/CREDITS.md)" Exercism
	cmp set/README.md moved/SOURCE.md
	run -0 --separate-stderr "$PILAB" run moved/experiment.yaml --out out --json
	holds '.trials | length == 1 and .[0].verdict == "FAIL" and .[0].detail == "1 of 1 tests failed: double_test > test_two"'
}

@test "--hide-tests hides those that the exercise does not list too" {
	python_exercise double
	put test_helpers.py 'LIMIT = 1'
	run -0 "$PILAB" import polyglot set --out tasks --hide-tests
	[[ $(files_in tasks/python-double/fixture) == double.py ]]
	[[ $(files_in tasks/python-double/hidden) == 'double_test.py test_helpers.py' ]]
	run -0 "$PILAB" check tasks/python-double
}

@test "each language gets its reference in the right place, its tests turned on, and an image" {
	exercise cpp two-fold 'two_fold.cpp two_fold.h' two_fold_test.cpp .meta/example.h
	exercise go double double.go double_test.go .meta/example.go
	exercise javascript double double.js double.spec.js .meta/proof.ci.js
	put double.spec.js "xtest('two')"
	exercise rust double 'src/lib.rs Cargo.toml' tests/double.rs .meta/example.rs
	put .meta/Cargo-example.toml '[dependencies]\nrand = "0.3"'
	put tests/double.rs '#[ignore]\nfn two() {}'
	exercise java double src/main/java/Twice.java src/test/java/TwiceTest.java .meta/src/reference/java/Twice.java
	put src/test/java/TwiceTest.java '@Disabled("Remove")\n@Test'
	put src/main/java/Given.java given
	put .meta/src/reference/java/Given.java SECRET
	put .meta/src/reference/java/Helper.java SECRET
	put gradlew wrapper
	run -0 "$PILAB" import polyglot set --out tasks
	cd tasks
	run -1 grep -r SECRET ./*/fixture ./*/prompt.md images
	[[ $(files_in cpp-two-fold/solution) == two_fold.h ]]
	contains "$(<cpp-two-fold/task.yaml)" 'workdir: "/work/two-fold"'
	[[ $(files_in go-double/solution) == double.go ]]
	[[ $(<javascript-double/fixture/double.spec.js) == "test('two')" ]]
	[[ $(files_in rust-double/solution) == 'Cargo.toml src/lib.rs' ]]
	[[ $(<rust-double/fixture/tests/double.rs) == 'fn two() {}' ]]
	[[ $(files_in java-double/solution) == 'src/main/java/Helper.java src/main/java/Twice.java' ]]
	[[ $(<java-double/fixture/src/test/java/TwiceTest.java) == @Test && ! -e java-double/fixture/gradlew ]]
	contains "$(<java-double/task.yaml)" '!/src/main/java/Given.java'
	for language in cpp go java javascript rust; do [[ -x images/$language/run-tests ]]; done
	run -0 "$PILAB" run experiment.yaml --dry-run
	contains "$output" '5 tasks'
}

@test "Cargo's output becomes a report" {
	printf '%s\n' '     Running tests/a.rs (target/a-1f)' 'test one ... ok' 'test m::two - should panic ... FAILED' \
		'test three ... ignored' 'test result: FAILED. 1 passed' >log
	awk -v report=report.xml -f "$ROOT/src/import/images/rust/junit.awk" log | cmp - log
	[[ $(<report.xml) == '<testsuite>
<testcase classname="tests/a.rs" name="one"></testcase>
<testcase classname="tests/a.rs" name="m::two"><failure/></testcase>
</testsuite>' ]]
}

@test "an exercise that is left out or set aside is named, with the reason" {
	python_exercise good
	python_exercise no-docs && rm -r "$EXERCISE/.docs"
	python_exercise no-example && rm "$EXERCISE/.meta/example.py"
	python_exercise no-tests && rm "$EXERCISE/double_test.py"
	python_exercise broken && put .meta/config.json '{'
	python_exercise linked && ln -s .meta/example.py "$EXERCISE/peek.py"
	python_exercise outside && put .meta/config.json '{"files": {"solution": ["../up.py"]}}'
	exercise javascript ledger ledger.js ledger.spec.js .meta/proof.ci.js
	run -0 "$PILAB" import polyglot set --out tasks
	contains "$output" 'python-no-docs: it has no .docs/instructions.md'
	contains "$output" 'python-no-example: its reference solution .meta/example.py is missing'
	contains "$output" 'python-no-tests: it has no test file'
	contains "$output" 'left out python-broken: '
	contains "$output" 'python-linked: peek.py is a link'
	contains "$output" "python-outside: the file to edit, '../up.py'"
	contains "$output" 'set aside javascript-ledger: it is a refactoring'
	[[ $(echo tasks/*/task.yaml) == tasks/python-good/task.yaml ]]
	echo 'tasks: [tasks/set-aside/*]
models: [{label: m, script: [ls]}]' >e.yaml
	run -0 "$PILAB" run e.yaml --dry-run
}

@test "a second import adds a language, and overwrites nothing" {
	python_exercise double
	exercise go double double.go double_test.go .meta/example.go
	run -0 "$PILAB" import polyglot set --out tasks --language python
	echo mine | tee tasks/experiment.yaml >tasks/python-double/prompt.md
	run -2 "$PILAB" import polyglot set --out tasks
	contains "$output" 'would overwrite tasks/python-double'
	[[ ! -e tasks/go-double ]]
	run -0 "$PILAB" import polyglot set --out tasks --language go
	[[ -e tasks/go-double/task.yaml && $(cat tasks/experiment.yaml tasks/python-double/prompt.md) == $'mine\nmine' ]]
}

@test "bad usage writes nothing" {
	python_exercise double
	run -2 "$PILAB" import polyglot set
	contains "$output" --out
	run -2 "$PILAB" import polyglot set --out tasks --language cobol
	contains "$output" cobol
	run -2 "$PILAB" import polyglot set --out tasks --language go
	contains "$output" set/go/exercises/practice
	run -2 "$PILAB" import polyglot set/python --out tasks
	contains "$output" 'holds no exercise'
	run -2 "$PILAB" import polyglot nowhere --out tasks
	contains "$output" "no folder 'nowhere'"
	[[ ! -e tasks ]]
}
