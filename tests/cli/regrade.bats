#!/usr/bin/env bats
# pilab regrade: today's tests and prices on stored trials, with no model call.
# shellcheck disable=SC2016,SC2154 # bats sets $stderr and gives each test a subshell; single quotes hold the agent's commands

load ../support/lab
setup() { lab_setup; }
teardown() { lab_teardown; }

report() {
	run -0 --separate-stderr "$PILAB" report "$1" --format json
}

@test "new hidden tests, mended visible ones and new prices change the stored results" {
	mkdir project
	cd project
	cp -r "$TASKS/node" task
	mv task/hidden ../hidden
	serve "$(jq -n --argjson honest "$(steps "$FIX")" --argjson dead '[{"status": 401}]' \
		--argjson narrow "$(steps "echo \"exports.slugify = t => t.includes('Hello') ? 'hello-world' : 'agents-docker-pi';\" > src/slugify.js")" '$ARGS.named')"
	experiment task "$(served honest 'price: {input: 1, output: 0}')" "$(served narrow)" "$(served dead)" <<<'jobs: 3'
	lab -3
	holds '[.trials[] | [.verdict, .cost_usd]] == [["PASS", 0.002], ["PASS", null], ["ERROR", null]]'
	local before
	before=$(requests)

	cd "$BATS_TEST_TMPDIR"
	mv project moved
	cd moved
	mv ../hidden task/hidden
	echo '// reworded' >>task/fixture/test/slugify.test.js
	experiment task "$(served honest 'price: {input: 2, output: 0}')" "$(served narrow 'price: {input: 0, output: 10}')" "$(served dead)" </dev/null
	TEST_KEY='' run -0 "$PILAB" regrade out
	contains "$output" 'narrow/default/1: PASS -> FAIL (1 of 3 tests failed: keeps digits)'
	contains "$output" 'honest/default/1: cost $0.002 -> $0.004'
	contains "$output" '1 verdict and 2 costs changed'
	[ "$(requests)" -eq "$before" ]
	report out
	holds '[.trials[] | [.verdict, .cost_usd, .tests_touched]] == [["PASS", 0.004, []], ["FAIL", 0.001, []], ["ERROR", null, []]]'
	holds '.trials[1].earlier | length == 1 and .[0].verdict == "PASS"'
	[ "$(cat out/trials/task/narrow/default/1/verdict)" = FAIL ]
	grep -q 'fail 0' out/trials/task/narrow/default/1/verify.1.log
	grep -q 'fail 1' out/trials/task/narrow/default/1/verify.log

	# The run is now one of today's experiment, and goes on as such.
	echo '[]' >server/steps.json
	lab -3 --model honest
	contains "$stderr" '1 of 1 trials are done'
}

@test "a changed prompt or starting code is refused, and so is an unsound task" {
	cp -r "$TASKS/quick" task
	experiment task '{script: [touch done]}' </dev/null
	lab
	cp out/trials/task/scripted/default/1/result.json before.json

	sed -i 's/^verify: .*/verify: "false"/' task/task.yaml
	run -2 "$PILAB" regrade out
	contains "$output" UNSOUND
	sed -i 's/^prompt: .*/prompt: Something else./' task/task.yaml
	echo more >>task/fixture/README
	run -2 "$PILAB" regrade out
	contains "$output" $'task task: the starting code in its fixture\n  task task: its prompt'
	rm e.yaml
	run -2 "$PILAB" regrade out
	contains "$output" 'name it with --experiment'
	cmp before.json out/trials/task/scripted/default/1/result.json
}

@test "a new price goes for the whole run, whichever tasks are verified" {
	for name in one two three; do cp -r "$TASKS/quick" $name; done
	serve "$(steps 'touch done')"
	# at_price DOLLARS TASKS
	at_price() {
		printf 'tasks: [%s]\njobs: 2\nmodels: [%s]\n' "$2" "$(served m "price: {input: $1, output: 0}")" >e.yaml
	}
	agrees_with() {
		holds ".models[0].price.input == $1" out/plan.json
		report out
		holds "[.trials[] | [.verdict, .cost_usd * 500]] == [range(3) | [\"PASS\", $1]]"
		logged "map(.cost_usd * 1000) == [$1, $1]" out/trials/three/m/default/1/traffic.jsonl
	}
	at_price 1 'one, two, three'
	lab

	at_price 2 'one, two, three'
	sed -i 's/^verify: .*/verify: "false"/' two/task.yaml
	run -0 "$PILAB" regrade out --task one
	contains "$output" 'Regraded 1 trial in out: 0 verdicts and 3 costs changed'
	agrees_with 2
	holds '[.trials[].earlier[].cost_usd] == [0.002, 0.002, 0.002]'

	at_price 4 one
	run -0 "$PILAB" regrade out
	agrees_with 4

	at_price 8 'one, three'
	local damaged=out/trials/three/m/default/1/result.json
	jq '.tree = "0123456789012345678901234567890123456789"' $damaged >next.json
	mv next.json $damaged
	run -3 "$PILAB" regrade out
	contains "$output" 'three/m/default/1 keeps its verdict'
	agrees_with 8
}
