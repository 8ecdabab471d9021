#!/usr/bin/env bats
# The commands that read a run, on what real Pi and the runner stored.

load ../support/lab

setup() { lab_setup; }
teardown() { lab_teardown; }

@test "each shard is complete alone, and together they can be reported, shown and gated" {
	experiment quick "{label: m, script: ['touch done'], price: {input: 3, output: 15}}" <<<'trials: 2'
	run -0 --separate-stderr "$PILAB" run e.yaml --shard 1/2 --out shards/1 --json
	holds '.complete and (.warnings[0] | test("one shard alone"))'
	run -0 "$PILAB" report shards
	says 'Shard 2/2 is missing'
	run -0 "$PILAB" run e.yaml --shard 2/2 --out shards/2

	run -0 "$PILAB" report shards --format json
	node "$ROOT/tests/report/validate.mjs" <<<"$output"
	holds '.complete and .warnings == [] and (.arms[0] | .passes == 2 and .scripted)'
	echo "$output" >baseline.json
	run -0 "$PILAB" compare baseline.json shards

	run -0 --separate-stderr "$PILAB" show "$(jq -r '.trials[0].dir' baseline.json)" --format atif --checkout tree
	holds '.steps[1].tool_calls[0].arguments.command == "touch done" and (.steps[1].observation.results | length) == 1'
	holds '.final_metrics.total_cost_usd > 0 and ((.steps | map(.metrics.cost_usd) | add) / .final_metrics.total_cost_usd | near(1))'
	[[ -f tree/done ]]
}
