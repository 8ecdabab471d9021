# A real Ollama and a real llama-server, on loopback, with a small real model. Load it after support/lab.
# shellcheck disable=SC2034,SC2154

REAL_MODEL=HuggingFaceTB/SmolLM2-135M-Instruct

download_model() {
	local file

	mkdir -p "$1"
	for file in config.json model.safetensors tokenizer.json tokenizer_config.json special_tokens_map.json; do
		curl -fsSL --retry 3 -o "$1/$file" "${HF_ENDPOINT:-https://huggingface.co}/$REAL_MODEL/resolve/main/$file" || return
	done
}

# Sets OLLAMA, LLAMA_SERVER and WEIGHTS. Each server has a prefix of its own, since their ggml libraries clash.
provide_real_servers() {
	# shellcheck source=../../scripts/lib/common.sh
	source "$ROOT/scripts/lib/common.sh"
	# shellcheck source=../../scripts/lib/tools.sh
	source "$ROOT/scripts/lib/tools.sh"
	provide ollama-0.24.0 from_conda 'ollama=0.24.0=cpu*'
	provide llama.cpp-9222 from_conda 'llama.cpp=9222=cpu*'
	provide "${REAL_MODEL#*/}" download_model
	export OLLAMA=$TOOLS/ollama-0.24.0/bin/ollama LLAMA_SERVER=$TOOLS/llama.cpp-9222/bin/llama-server WEIGHTS=$TOOLS/${REAL_MODEL#*/}
}

free_port() {
	node -e 'const s = require("net").createServer().listen(0, "127.0.0.1", () => { console.log(s.address().port); s.close(); })'
}

# start_ollama CONTEXT: sets OLLAMA_HOST and URL. It has the model as `smol`, with a template that shows it its tools.
start_ollama() {
	OLLAMA_HOST=127.0.0.1:$(free_port)
	export OLLAMA_HOST
	URL=http://$OLLAMA_HOST/v1
	in_background env HOME="$BATS_FILE_TMPDIR" OLLAMA_MODELS="$BATS_FILE_TMPDIR/models" OLLAMA_NO_CLOUD=1 \
		OLLAMA_CONTEXT_LENGTH="$1" "$OLLAMA" serve &>ollama.log
	eventually curl -fs "$URL/models"
	cp -r "$WEIGHTS" weights
	cat >Modelfile <<-'END'
		FROM ./weights
		PARAMETER num_thread 1
		PARAMETER temperature 0
		TEMPLATE """<|im_start|>system
		{{ .System }}{{ range .Tools }}
		{{ .Function }}{{ end }}<|im_end|>
		{{ range .Messages }}{{ if ne .Role "system" }}<|im_start|>{{ .Role }}
		{{ .Content }}{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}</tool_call>{{ end }}<|im_end|>
		{{ end }}{{ end }}<|im_start|>assistant
		"""
	END
	HOME=$BATS_FILE_TMPDIR "$OLLAMA" create smol &>create.log
}

# start_llama_server CONTEXT: on the weights as Ollama has converted them. Sets URL.
start_llama_server() {
	local converted port

	converted=$(curl -fs "http://$OLLAMA_HOST/api/show" -d '{"model": "smol"}' | jq -r .modelfile | sed -n 's/^FROM //p')
	port=$(free_port)
	URL=http://127.0.0.1:$port/v1
	in_background "$LLAMA_SERVER" --model "$converted" --host 127.0.0.1 --port "$port" --offline --ctx-size "$1" \
		--parallel 1 --threads 1 --temp 0 --metrics &>llama.log
	eventually curl -fs "${URL%/v1}/health"
}
