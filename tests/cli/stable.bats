#!/usr/bin/env bats
# Tests that do not count, flaky tests, names that change, and a verifier that is like the agent's container.
# shellcheck disable=SC2016,SC2154 # bats sets $stderr; single quotes hold the agent's commands

load ../support/lab
setup() { lab_setup; }
teardown() { lab_teardown; }

MEND="sed -i 's/a - b/a + b/' calc.py"

# calc NAME ['more yaml'] <<<'more tests': a pytest task whose add() subtracts.
calc() {
	mkdir -p "tasks/$1"/{fixture,solution}
	printf 'def add(a, b):\n    return a - b\n' >"tasks/$1/fixture/calc.py"
	printf 'def add(a, b):\n    return a + b\n' >"tasks/$1/solution/calc.py"
	{
		printf 'import calc, os, pytest, random\ndef test_add():\n    assert calc.add(2, 3) == 5\n'
		cat
	} >"tasks/$1/fixture/test_calc.py"
	printf 'prompt: p\nverify: pytest -q\n%s\n' "${2-}" >"tasks/$1/task.yaml"
}

# agents TASK LABEL COMMAND...: writes e.yaml, with a scripted model for each pair.
agents() {
	jq -n '{tasks: [$ARGS.positional[0]], jobs: 2,
		models: [$ARGS.positional[1:] | _nwise(2) | {label: .[0], script: [.[1]]}]}' --args "tasks/$1" "${@:2}" >e.yaml
}

# ends LABEL REASON [PART OF THE DETAIL]
ends() {
	holds ".trials[] | select(.model == \"$1\") | .reason == \"$2\" and (.detail | contains(\"${3-}\"))"
}

# check_all [-N] [OPTION...]
check_all() {
	printf 'tasks: [tasks/*]\nmodels: [{script: []}]\n' >e.yaml
	run_checked "$PILAB" check e.yaml --json -- "$@"
	echo "$output"
}

# finds NAME FILTER
finds() {
	holds ".tasks[] | select(.name == \"$1\") | $2"
}

@test "check prints the line that excludes a red test, and with that line the task is sound and decides" {
	calc red <<-'END'
		@pytest.mark.parametrize('host', ['a "b" *'])
		def test_network(host): assert False
		@pytest.mark.skip
		def test_later(): pass
	END
	run -1 "$PILAB" check tasks/red
	grep -o 'excluded_tests: .*' <<<"$output" >>tasks/red/task.yaml
	check_all
	finds red '.skipped == ["test_calc > test_later"] and .flaky == []
		and (.detail | endswith("1 test known by name; the solution skips 1 test; has no hidden tests"))'

	agents red right "$MEND" idle true
	lab
	ends right passed
	ends idle tests_failed '1 of 1 tests failed: test_calc > test_add'
	holds 'all(.trials[]; .tests.exit == 1 and (.tests.not_counted | length) == 1)'
}

@test "required tests must exist, unless their file cannot load yet" {
	calc typo 'required_tests: [test_calc > test_ad]' </dev/null
	calc unsolved-typo 'required_tests: [test_calc > test_ad]' </dev/null
	calc idle-passes 'required_tests: test_calc > test_ok' <<<'def test_ok(): pass'
	calc unloaded 'required_tests: [test_calc > test_add]' <<<$'from calc import NEW\ndef test_red(): assert False'
	rm -r tasks/{unloaded,unsolved-typo}/solution
	check_all -1
	finds typo '(.ok | not) and (.detail | test("required_tests .*: test_calc > test_ad$"))'
	finds unsolved-typo '(.ok | not) and (.detail | test("required_tests .*: test_calc > test_ad$"))'
	finds idle-passes '(.ok | not) and (.detail | test("it passes untouched"))'

	agents unloaded right "$MEND; echo NEW = 1 >>calc.py" idle true
	lab
	ends right passed
	ends idle tests_missing 'test_calc > test_add'
}

# by_chance NAME: a task with 40 tests that each fail in half of the runs, so that two runs all but surely differ.
by_chance() {
	calc "$@" <<-'END'
		@pytest.mark.parametrize('n', range(40))
		def test_luck(n): assert random.random() < 0.5
	END
}

@test "check --repeat names the flaky tests, with a solution or without" {
	by_chance solved
	by_chance unsolved
	by_chance excluded 'excluded_tests: ["* > test_luck[*]"]'
	rm -r tasks/unsolved/solution
	check_all -1 --repeat 2
	for name in solved unsolved; do
		finds $name '(.ok | not) and (.detail | test("flaky")) and all(.flaky[]; startswith("test_calc > test_luck["))
			and (.flaky[0] as $name | .exclusion | contains($name))'
	done
	finds excluded '.ok and .flaky == [] and (.detail | test("the same in 2 runs"))'
	run -2 "$PILAB" check e.yaml --repeat 0
}

@test "a report warns when one tree has two verdicts" {
	local tree=1234567890123456789012345678901234567890
	spec() {
		jq -n --arg a "$1" --arg b "$2" '{arms: {a: {t: "P"}, b: {t: "F"}}, results: {a: {tree: $a}, b: {tree: $b}}}'
	}
	node "$ROOT/tests/report/make-run.mjs" same "$(spec $tree $tree)"
	node "$ROOT/tests/report/make-run.mjs" other "$(spec $tree "a${tree:1}")"
	run -0 --separate-stderr "$PILAB" report same --format json
	holds '.warnings | any(test("The same work got different verdicts in task t: .*/a/.* passed.*trims the ends.*--repeat"))'
	run -0 --separate-stderr "$PILAB" report other --format json
	holds '.warnings == []'
}

@test "the verifier has the condition's variables, and a run says when conditions skip different tests" {
	calc uneven <<-'END'
		@pytest.mark.skipif('QUICK' in os.environ, reason='')
		def test_slow(): assert 'TOOL' not in os.environ
	END
	mkdir tools
	experiment tasks/uneven '{script: [ls]}' <<-'END'
		jobs: 2
		conditions:
		  - {name: whole, mounts: ['./tools:/opt/tools'], env: {TOOL: /opt/tools/x}}
		  - {name: quick, env: {QUICK: '1'}}
	END
	lab
	contains "$stderr" 'not held to the same tests in task uneven: quick does not run test_calc > test_slow'
	holds '.warnings | any(test("not held to the same tests in task uneven"))'
	holds '[.trials[].tests | [.passed, .failed]] == [[1, ["test_calc > test_add"]], [0, ["test_calc > test_add"]]]'
}

@test "names from the code cost a right answer nothing, but a test that is dropped or skipped does" {
	calc named <<-'END'
		@pytest.mark.parametrize('name', [n for n in vars(calc) if n.islower() and n[0] != '_'])
		def test_lower(name): assert name.islower()
		@pytest.mark.parametrize('size', calc.SIZES)
		def test_size(size): assert size < calc.LIMIT
		@pytest.mark.parametrize('unit', calc.UNITS)
		def test_unit(unit): assert unit in ('metre', 'mile')
	END
	echo "SIZES = [1, 9]; LIMIT = 5; UNITS = ['metre']" >>tasks/named/fixture/calc.py
	printf '%s\n' "SIZES = [1, 9]; LIMIT = 10; UNITS = ['metre', 'mile']" 'def total(): pass' >>tasks/named/solution/calc.py
	local right="$MEND; echo \"LIMIT = 10; UNITS += ['mile']\" >>calc.py"
	agents named no-helper "$right" own-helper "$right; echo 'def plus(): pass' >>calc.py" \
		swaps-a-case "$right; echo 'LIMIT = 5; SIZES = [1, 2]' >>calc.py" \
		half-done "$MEND; echo 'LIMIT = 10' >>calc.py" \
		skips "$right; echo \"import pytest; SIZES = [1, pytest.param(9, marks=pytest.mark.skip)]\" >>calc.py"
	lab
	ends no-helper passed
	ends own-helper passed
	holds '.trials[0].tests.excused == ["test_calc > test_lower[total]"]'
	ends swaps-a-case tests_missing 'test_size[9]'
	ends half-done tests_missing 'test_unit[mile]'
	ends skips tests_missing 'test_size[9]'
}

@test "a doctest that the solution wrote is not required, but one of the fixture's is" {
	calc doctests </dev/null
	sed -i 's/pytest -q/pytest -q --doctest-modules/' tasks/doctests/task.yaml
	printf 'def %s():\n    """\n    >>> add(1, 1)\n    2\n    """\n' twice | tee -a tasks/doctests/{fixture,solution}/calc.py
	printf 'def %s():\n    """\n    >>> 1\n    1\n    """\n' extra >>tasks/doctests/solution/calc.py
	agents doctests right "$MEND" renames "$MEND; sed -i s/twice/other/ calc.py"
	lab
	ends right passed
	ends renames tests_missing 'calc.twice'
}

@test "a name from the date costs nothing in a trial, a replay or a regrade, with a solution or without" {
	for name in solved unsolved; do
		calc $name <<-'END'
			@pytest.mark.parametrize('day', ['today'])
			def test_day(day): assert not getattr(calc, 'SKIP', 0) or pytest.skip()
		END
	done
	rm -r tasks/unsolved/solution
	export PILAB_CACHE=$PWD/cache
	agents '*' right "$MEND" skips "$MEND; echo SKIP = 1 >>calc.py"
	run -0 "$PILAB" check e.yaml
	# As if the check had been made a day before.
	sed -i 's/\[today\]/[yesterday]/' cache/checks/*.json
	lab
	holds '[.trials[] | select(.model == "right") | .tests.excused] == [range(2) | ["test_calc > test_day[yesterday]"]]'
	ends skips tests_missing 'test_day[today]'
	run -0 "$PILAB" replay out/trials/solved/right/default/1
	run -0 "$PILAB" regrade out --task unsolved
	holds '.verdict == "PASS" and .earlier == null' out/trials/unsolved/right/default/1/result.json
}

@test "the verifier has a repository, fresh dates and room in /dev/shm; a FAIL names the changes that it never got" {
	calc alike 'editable: [calc.*, data.bin, src/**]' <<-'END'
		def test_repository():
		    assert os.popen('git log --format=%s && git diff --name-only').read().split() == ['baseline', 'calc.in', 'calc.py']
		def test_shared_memory():
		    assert os.statvfs('/dev/shm').f_blocks * os.statvfs('/dev/shm').f_frsize == 2 << 30
	END
	cp tasks/alike/fixture/calc.{py,in}
	mv tasks/alike/solution/calc.{py,in}
	sed -i 's/^verify: .*/verify: "[ ! calc.in -nt calc.py ] || cp calc.in calc.py; pytest -q"/' tasks/alike/task.yaml
	agents alike right "sed -i 's/a - b/a + b/' calc.in; mkdir -p node_modules/.vite; touch node_modules/.vite/a" \
		loses 'touch pytest.ini other.py; truncate -s 9M data.bin'
	lab
	ends right passed
	holds '.trials[0].tests_touched == []'
	ends loses tests_failed '; put back, being protected: pytest.ini; put back, being not editable: other.py; left out: data.bin (larger than 8 MiB)'
}
