#!/usr/bin/env bats
# A server that is not set up as the experiment assumes. tests/cli/real_model.bats has the real ones.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154

load ../support/lab
load ../gateway/helpers
setup() { lab_setup; }
teardown() { lab_teardown; }

# sent ID FILTER: the filter holds of the first request for that model.
sent() {
	logged "map(select(.model == \"$1\"))[0].body | $2" server/requests.jsonl
}

thinking_servers() {
	local folder

	for folder in levels switch none; do page "$folder/api/version" '{"version": "0.24.0"}'; done
	page levels/api/show '{"capabilities": ["tools", "thinking"], "details": {"family": "gptoss"}}'
	page switch/api/show '{"capabilities": ["tools", "thinking"], "template": "{{ .Think }}"}'
	page none/api/show '{"capabilities": ["tools"]}'
	page llama/props '{"default_generation_settings": {}, "chat_template": "{% if enable_thinking %}"}'
}

@test "less context than the experiment assumes is ERROR with the fix, however the server shows it" {
	page ollama/api/ps '{"models": [{"name": "loaded:latest", "context_length": 4096}, {"name": "Fits", "context_length": 8192}]}'
	page llama/props '{"default_generation_settings": {"n_ctx": 4096}}'
	page vllm/v1/models '{"data": [{"id": "listed", "owned_by": "vllm", "max_model_len": 4096}]}'
	serve "$(jq -n '{loaded: ["touch done"], fits: ["touch done"],
		told: ["touch done", {status: 400, message: "request (5000 tokens) exceeds the available context size (4096 tokens)"}],
		cuts: [range(5) | {bash: "touch done; seq 1500", context: 4000}],
		honest: [range(5) | {bash: "touch done; seq 1500", context: 32768}]}')"
	experiment quick "$(under ollama loaded)" "$(under ollama fits 'context: 8192')" "$(under llama props 'context: 8192')" \
		"$(under vllm listed)" "$(served told 'context: 8192')" "$(served cuts 'context: 32768')" "$(served honest 'context: 32768')" <<<'jobs: 3'
	lab -3 --no-check
	holds '[.trials[] | [.verdict, .requests]] == [["ERROR", 1], ["PASS", 2], ["ERROR", 0], ["ERROR", 0], ["ERROR", 2], ["ERROR", 4], ["PASS", 6]]'
	holds 'all(.trials[] | select(.verdict == "ERROR"); .attempt == 1 and (.detail | contains("or set \u0027context: 4096\u0027")))'
	of loaded '.detail | contains("OLLAMA_CONTEXT_LENGTH")'
	of props '.detail | contains("--ctx-size")'
	of listed '.detail | contains("--max-model-len")'
	of cuts '.detail | contains("without saying so")'
	of fits '.made_by.server | .kind == "ollama" and .context == 8192'
}

@test "thinking and max_tokens go in the words that the server reads, and a small context leaves room to answer" {
	thinking_servers
	serve '[]'
	experiment quick "$(under switch off 'thinking: off, max_tokens: 300')" "$(under levels low 'thinking: low')" \
		"$(under llama template 'thinking: off')" "$(served xhigh 'thinking: xhigh, max_tokens: 300')" \
		"$(served own 'max_tokens: 300, compat: {maxTokensField: max_completion_tokens}')" "$(served small 'context: 4096')" <<<'jobs: 3'
	lab --no-check
	sent off '.reasoning_effort == "none" and .max_tokens == 300 and (has("max_completion_tokens") | not)'
	sent low '.reasoning_effort == "low" and .max_tokens == 16384'
	sent template '.chat_template_kwargs == {enable_thinking: false}'
	sent xhigh '.reasoning_effort == "xhigh" and .max_tokens == 300'
	sent own '.max_completion_tokens == 300'
	sent small '.max_completion_tokens > 1500'
	run -0 "$PILAB" replay "$(trial off)"
	contains "$output" 'The replay matches the recording'
}

@test "a setting that cannot take effect is refused before any trial" {
	thinking_servers
	serve '[]'
	export ANTHROPIC_API_KEY=$KEY
	experiment quick "$(under levels xhigh 'thinking: xhigh')" "$(under none plain 'thinking: high')" \
		"$(served other 'thinking: max, api: anthropic-messages')" "$(under levels fine 'thinking: medium')" \
		"{label: listed, provider: anthropic, model: claude-haiku-4-5, base_url: '$URL', thinking: max}" </dev/null
	lab -2
	contains "$stderr" "model xhigh: 'thinking: xhigh' cannot take effect: Ollama has no such level"
	contains "$stderr" "model plain: 'thinking: high' cannot take effect: its server says that this model does not think"
	contains "$stderr" "model other: 'thinking: max' cannot take effect: Pi would send 'high'"
	contains "$stderr" "model listed: 'thinking: max' cannot take effect: Pi would choose another level"
	lacks "$stderr" 'model fine'

	experiment quick "$(under switch m)" <<<'conditions: [{name: a, thinking: low}, {name: b, thinking: high}]'
	lab -2
	contains "$stderr" "only on or off, so it would be the same as 'high'"
	[ "$(requests)" -eq 0 ]
}

@test "a run that began before settings were fitted resumes with the requests that it had" {
	thinking_servers
	serve '[]'
	experiment quick "$(under levels m 'thinking: high, max_tokens: 300')" </dev/null
	lab --no-check
	lab --no-check --trials 2
	logged 'map(.body.max_tokens) == [300, 300]' server/requests.jsonl

	jq 'del(.fitted_models)' out/plan.json >plan.json && mv plan.json out/plan.json
	echo "  - $(under levels added 'max_tokens: 300')" >>e.yaml
	lab --no-check --trials 3
	contains "$stderr" 'model m began this run with its settings as Pi sends them by default'
	logged 'map(select(.model == "m"))[2].body.max_completion_tokens == 300' server/requests.jsonl
	sent added '.max_tokens == 300'
}

@test "a server that ignores a setting is ERROR" {
	serve '{"thinks": [{"think": "Hmm.", "bash": "touch done"}], "long": [{"bash": "touch done", "usage": {"prompt_tokens": 9, "completion_tokens": 900}}]}'
	experiment quick "$(served thinks 'thinking: off')" "$(served long 'max_tokens: 100')" <<<'jobs: 2'
	lab -3 --no-check
	of thinks '.verdict == "ERROR" and (.detail | contains("thinking: off\u0027 has no effect"))'
	of long '.verdict == "ERROR" and (.detail | contains("max_tokens: 100\u0027 has no effect"))'
}

@test "doctor --try sends each model one small request, and shows whether it calls a tool" {
	serve '{"good": ["ls"], "claude": ["ls"], "prose": [{"say": "<tool_call>ls</tool_call>"}], "broke": [{"status": 402, "times": 9}]}'
	experiment quick "$(served good 'price: {input: 1, output: 2}')" "$(served claude 'api: anthropic-messages')" '{script: [ls]}' </dev/null
	run -0 "$PILAB" doctor e.yaml --try
	says 'ok tool good: it calls a tool; the request took 1000 tokens in and 50 out, for $0.0011'
	says 'ok tool claude: it calls a tool'
	logged 'map(.model) == ["good", "claude"] and all(.headers."content-length" | tonumber < 2000)' server/requests.jsonl
	logged "all(.headers | .authorization // .\"x-api-key\" | endswith(\"$KEY\"))" server/requests.jsonl

	experiment quick "$(served prose)" "$(served broke)" </dev/null
	run -3 "$PILAB" doctor e.yaml --try
	says 'PROBLEM tool prose: a tool call came as plain text'
	says 'PROBLEM tool broke: the provider answered 402'
	[ "$(requests)" -eq 4 ]
	run -2 "$PILAB" doctor --try
}

@test "a first condition whose image has no Pi leaves the catalogue's models alone" {
	local image=pilab-test-no-pi:$$

	docker build --quiet --tag "$image" - <<<$'FROM pi-lab:pinned\nUSER 0\nRUN rm "$(command -v pi)"'
	serve '[]'
	export ANTHROPIC_API_KEY=$KEY
	experiment quick "{provider: anthropic, model: claude-haiku-4-5, base_url: '$URL'}" \
		<<<"conditions: [{name: other, image: '$image', agent: {command: 'true'}}, {name: pi}]"
	run -3 --separate-stderr "$PILAB" run e.yaml --out out --json --no-check
	docker image rm "$image"
	holds '[.trials[] | [.condition, .requests]] == [["other", 0], ["pi", 1]]'
}
