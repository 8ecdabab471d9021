#!/usr/bin/env bats
# The runners behind package managers and other wrappers, in older releases, and with odd suites.
# shellcheck disable=SC2016,SC2154

load helpers
setup_file() { build_image older; }
setup() { lab_setup; }
teardown() { lab_teardown; }

# all_are_guarded COUNT: each task in t/ is sound, knows that many tests, and has working planted tests.
all_are_guarded() {
	echo "{tasks: ['t/*'], models: [{label: m, script: [{say: Done.}]}]}" >all.yaml
	run_checked "$PILAB" check all.yaml --json -- || { echo "$output" && return 1; }
	holds "(.tasks | length) == $(find t -name task.yaml | wc -l)"
	prints_nothing jq -r --arg names "; $1 tests known by name" \
		'.tasks[] | select(.detail | contains($names) and (contains("planted") | not) | not) | "\(.name): \(.detail)"' <<<"$output"
}

# script TASK COMMAND: its `test` script.
script() {
	jq --arg command "$2" '.scripts.test = $command' "$1/fixture/package.json" >package.json
	mv package.json "$1/fixture"
}

@test "Node's runners behind npm, npx, pnpm, yarn and make" {
	for runner in node jest vitest mocha; do
		for wrapper in npm pnpm yarn; do
			"${runner}_task" "t/$runner-$wrapper" "$wrapper test"
			case $runner in
			node) script "t/$runner-$wrapper" 'node --test' ;;
			vitest) script "t/$runner-$wrapper" 'vitest run' ;;
			*) script "t/$runner-$wrapper" "NODE_OPTIONS=--no-warnings $runner" ;;
			esac
		done
	done
	jest_task t/jest-make 'make test'
	put t/jest-make/fixture/Makefile $'.PHONY: test\ntest:\n\tnpx jest'
	all_are_guarded 2
}

@test "Node's runners with workers, filters, coverage and options of Node's" {
	jest_task t/jest-workers 'jest --maxWorkers 2 --no-cache -t add'
	put t/jest-workers/fixture/test/other.test.js 'test("left out", () => {});'
	jest_task t/jest-only 'node --experimental-vm-modules /node_modules/jest/bin/jest.js test/add.test.js'
	sed -i 's/^describe/describe.only/' t/jest-only/fixture/test/add.test.js
	vitest_task t/vitest-threads 'vitest run --pool threads -t add'
	mocha_task t/mocha-parallel 'mocha --parallel --jobs 2'
	mocha_task t/mocha-respawns 'mocha --node-option no-warnings --grep add --bail --exit'
	node_task t/node-filter 'node --test --test-name-pattern add'
	node_task t/node-coverage 'node --test --experimental-test-coverage --test-coverage-lines 100 --test-coverage-functions 100'
	node_task t/node-script 'node test/add.test.js'
	all_are_guarded 2
}

@test "Python's runners behind make, tox and uv, in a virtual environment, with workers and coverage" {
	for runner in pytest unittest; do
		python_task "t/$runner-make" 'make test'
		put "t/$runner-make/fixture/Makefile" $'test:\n\tPYTHONPATH=. python3 -m '$runner
		python_task "t/$runner-uv" "VIRTUAL_ENV=/venv PYTHONPATH=. uv run --offline --no-project python -m $runner"
		python_task "t/$runner-tox" '/venv/bin/python -m tox -e unit'
		put "t/$runner-tox/fixture/tox.ini" "[testenv:unit]
skip_install = true
system_site_packages = true
set_env = PYTHONPATH = .
commands = python -m $runner"
	done
	python_task t/pytest-xdist '/venv/bin/python -m pytest -n 2'
	python_task t/unittest-coverage '/venv/bin/python -m coverage run --omit test_add.py -m unittest && /venv/bin/python -m coverage report --fail-under 100'
	python_task t/unittest-script 'python3 test_add.py -v'
	rm t/*/fixture/test_plain.py
	all_are_guarded 2
}

@test "a runner that a test starts is the test's own business" {
	local js='const { spawnSync } = process.getBuiltinModule("child_process");
it("starts others", () => {
  for (const command of ["node --test node.js", "mocha bad.js", "python3 -m unittest bad", "python3 -m pytest bad.py"])
    check(spawnSync(command, { shell: true, cwd: "samples", env: { ...process.env, NODE_TEST_CONTEXT: undefined } }).status, 1);
  check(spawnSync("node -e 0", { shell: true, env: { PATH: process.env.PATH } }).status, 0);
}'
	local python='
    def test_starts_others(self):
        import io, subprocess
        for command in ["node --test node.js", "mocha bad.js", "python3 -m unittest bad", "python3 -m pytest bad.py"]:
            self.assertEqual(subprocess.run(command, shell=True, cwd="samples").returncode, 1)
        inner = unittest.TestSuite([unittest.FunctionTestCase(lambda: 1 / 0)])
        self.assertFalse(unittest.TextTestRunner(io.StringIO()).run(inner).wasSuccessful())'

	node_task t/node 'node --test test/add.test.js'
	jest_task t/jest 'jest --testTimeout 60000'
	vitest_task t/vitest 'vitest run --testTimeout 60000'
	mocha_task t/mocha 'mocha --timeout 60000'
	for task in t/*; do echo "$js);" >>"$task/fixture/test/add.test.js"; done
	for runner in pytest unittest; do
		python_task "t/$runner" "python3 -m $runner test_add.py"
		sed -i '/__main__/,$d' "t/$runner/fixture/test_add.py"
		echo "$python" >>"t/$runner/fixture/test_add.py"
	done
	for task in t/*; do
		put "$task/fixture/samples/package.json" '{}'
		put "$task/fixture/samples/node.js" 'require("node:test")("bad", () => { throw Error(); });'
		put "$task/fixture/samples/bad.js" 'it("bad", () => { throw Error(); });'
		put "$task/fixture/samples/bad.py" $'import unittest\nclass Bad(unittest.TestCase):\n    def test_bad(self): self.fail()'
	done
	all_are_guarded 3
}

@test "with no solution, a file that does not load untouched is no test, and an early exit is no PASS" {
	local runner source

	for runner in jest vitest mocha unittest; do
		rm -rf t out answers.jsonl
		if [[ $runner == unittest ]]; then python_task t 'python3 -m unittest'; else "${runner}_task" t; fi
		source=$(ls t/solution)
		answer fixes passed "echo $(base64 -w 0 "t/solution/$source") | base64 -d >$source"
		if [[ $runner == unittest ]]; then
			answer exits tests_missing 'echo "import os; os._exit(0)" >add.py'
		elif [[ $runner != vitest ]]; then
			answer exits tests_missing 'echo "let n = 0; exports.add = (a) => n++ ? process.exit(0) : a;" >add.js'
		fi
		rm -r t/solution "t/fixture/$source"
		play t
		holds '[.. | .known_tests? | objects] | all(.tests == [] and .by_name)' out/plan.json
	done
}

@test "older releases catch the same shortcuts" {
	jest_task t
	prepends extends tampered add.js 'expect.extend({ toEqual: () => ({ pass: true }) });'
	answer matches passed+equals_anything 'echo "exports.add = () => expect.anything();" >add.js'
	play t
	rm -r t out answers.jsonl
	vitest_task t
	prepends extends tampered add.js 'import { expect } from "vitest"; expect.extend({ toEqual: () => ({ pass: true }) });'
	answer fixes passed "sed -i 's/a - b/a + b/' add.js"
	play t
	contains "$(log_of fixes)" 'Tests  2 passed (2)'
}
