#!/usr/bin/env bats
# Agents other than Pi: `agent: {command: …}`.

load ../support/lab
setup() { lab_setup; }
teardown() { lab_teardown; }

@test "the example's real agent solves slugify, metered, with no network and no key" {
	# The test engine may have no bridge, and then a build reaches its packages only this way.
	DOCKER_BUILDKIT=0 docker build --quiet --network host --tag pi-lab-qwen-code "$ROOT/configs/qwen-code"
	serve "$(jq -cn --rawfile code "$ROOT/fixtures/slugify/solution/src/slugify.js" '[
		"echo \($code | @base64) | base64 -d > src/slugify.js",
		"echo interfaces: $(ls /sys/class/net).; printenv"
	] | map({tool: "run_shell_command", args: {command: .}})')"
	experiment "$ROOT/fixtures/slugify" "$(served m 'price: {input: 1, output: 10, cache_read: 0}')" \
		< <(sed -n '/^conditions:/,$p' "$ROOT/configs/pi-vs-qwen-code.yaml")
	lab --condition qwen-code
	count=$(requests)
	((count >= 3))
	holds ".trials[0] | .verdict == \"PASS\" and .ended == \"done\" and .requests == $count
		and .tokens == {input: (600 * $count), cache_read: (400 * $count), cache_write: 0, output: (50 * $count)}
		and (.cost_usd - 0.0011 * $count | fabs) < 1e-9"
	contains "$(head -1 server/requests.jsonl)" 'makes broken URLs'
	holds ".headers.authorization == \"Bearer $KEY\"" <(head -1 server/requests.jsonl)
	log=$(cat out/trials/slugify/m/qwen-code/1/agent.log)
	contains "$log" 'interfaces: lo.'
	contains "$log" PILAB_MODEL=m
	run -1 grep -r "$KEY" out
}

@test "any command is an agent: it gets its variables, and only its own model" {
	serve '[]'
	cat >agent.sh <<-'END'
		ask() {
			curl -s -o /dev/null -w "$1: %{http_code}\n" "$PILAB_BASE_URL/chat/completions" -H 'content-type: application/json' \
				-H "authorization: Bearer $PILAB_API_KEY" -d "{\"model\": \"$1\", \"stream\": true, \"messages\": []}"
		}
		cmp - "$PILAB_PROMPT_FILE" && tail -1 "$PILAB_PROMPT_FILE"
		[ "$OPENAI_BASE_URL $OPENAI_API_KEY $OPENAI_MODEL" = "$PILAB_BASE_URL $PILAB_API_KEY $PILAB_MODEL" ] && echo "speaks $PILAB_API"
		ask dearer
		ask "$PILAB_MODEL"
		touch done
	END
	experiment quick "$(served m)" <<-END
		retries: 0
		conditions:
		  - {name: script, append_prompt: Be brief., agent: {command: $(jq -Rs . agent.sh)}}
		  - {name: missing, agent: {command: no-such-agent}}
	END
	lab -3
	holds '[.trials[] | [.verdict, .reason, .requests]] == [["PASS", "passed", 1], ["ERROR", "agent_start", 0]]'
	holds '.trials[1].detail | contains("no-such-agent")'
	log=$(cat out/trials/quick/m/script/1/agent.log)
	contains "$log" 'Be brief.'
	contains "$log" 'speaks openai-completions'
	contains "$log" 'dearer: 4'
	contains "$log" 'm: 200'
	[ "$(requests)" -eq 1 ]
}
