#!/usr/bin/env bats
# The cache that makes Node start sooner: when it is made, who gets it, and that trials need none.
# shellcheck disable=SC2016,SC2154 # single quotes hold the agent's commands; bats sets $stderr

load ../support/lab
setup() {
	lab_setup
	export PILAB_CACHE=$PWD/cache
}
teardown() { lab_teardown; }

caches() {
	find cache/compiled -mindepth 1 -maxdepth 1 -type d | wc -l
}

@test "small runs add up to a cache, which is read-only, and changes nothing for a task's own commands" {
	cp -r "$TASKS/quick" task
	cp "$ROOT/docs/report.png" task/fixture
	experiment task '{script: ["touch done"]}' <<<'trials: 3'
	lab
	[ "$(caches)" -eq 0 ]

	rm -r out
	cat >steps.yaml <<-'END'
		- test -n "$(find "$NODE_COMPILE_CACHE" -type f)" && ! touch "$NODE_COMPILE_CACHE/poison" && touch cached
		- node -e 'process.exit(process.execArgv.length - 2)' && test -z "$NODE_OPTIONS" && touch plain
		- node -e 'process.exit(+!process.config.variables.node_use_node_snapshot)' || grep -qa 'snapshot-blo[b]' /proc/[0-9]*/cmdline && touch quick
		- {tool: read, args: {path: report.png}}
		- ls cached plain quick && touch done
	END
	experiment task '{script: steps.yaml}' <<<'trials: 3'
	lab
	[ "$(caches)" -eq 1 ]
	holds '[.trials[].verdict] == ["PASS", "PASS", "PASS"]'
	contains "$(cat out/trials/task/steps.yaml/default/1/agent.log)" 'Read image file [image/png]'
}

@test "in the verifier npm starts the quick way, and the tests that it runs do not" {
	mkdir -p task/fixture
	echo '{"scripts": {"test": "node look.js"}}' >task/fixture/package.json
	echo 'console.log("tests:", process.execArgv, process.env.NODE_OPTIONS)' >task/fixture/look.js
	printf '%s\n' 'prompt: p' 'verify: npm test && sh -x "$(command -v node)" "$(command -v npm)" --version && test -e done' >task/task.yaml
	experiment task '{script: [touch done]}' <<<'trials: 6'
	lab
	holds '[.trials[].verdict] == [range(6) | "PASS"]'
	run -0 cat out/trials/task/scripted/default/1/verify.log
	contains "$output" "tests: [ '--require=/pilab/runners/node/preload.cjs' ] undefined"
	grep -q '^+ exec .* --no-opt .*/npm --version' <<<"$output"
}

@test "trials under way get their verdicts when the cache is deleted" {
	experiment quick '{script: ["touch here; until [ -e done ]; do sleep 0.1; done"]}' <<<$'trials: 6\njobs: 6\nretries: 0'
	in_background "$PILAB" run e.yaml --out out --json >report.json
	all_at_work() { (($(compgen -G 'out/.stage-*/*/agent/work/here' | wc -l) == 6)); }
	eventually all_at_work
	[ "$(caches)" -eq 1 ]
	rm -rf cache
	eventually release_agents
	wait "$PID"
	holds '[.trials[].verdict] == [range(6) | "PASS"]' report.json
}
