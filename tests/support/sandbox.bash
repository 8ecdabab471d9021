# shellcheck shell=bash
# For the tests that run a real Pi on the host with its tools in a container. Each test has a home, a project and a
# folder outside both. The model makes the tool calls that the prompt lists, as [[NAME, ARGUMENTS], ...].

# shellcheck source=checks.bash
source "${BASH_SOURCE[0]%/*}/checks.bash"

sandbox_setup() {
	ROOT=$(realpath "$BATS_TEST_TMPDIR")
	PROJECT=$ROOT/project OUTSIDE=$ROOT/outside AGENT=$ROOT/home/.pi/agent
	REQUESTS=$ROOT/requests.jsonl
	export HOME=$ROOT/home TMPDIR=$ROOT/tmp
	unset PI_CODING_AGENT_DIR PILAB_CACHE XDG_CACHE_HOME XDG_CONFIG_HOME TMUX
	mkdir -p "$PROJECT" "$OUTSIDE" "$AGENT" "$TMPDIR"
	echo 'the secret' >"$OUTSIDE/secret.txt"
	start_model
	put_on_path "$PILAB_TEST_PI"
	cd "$PROJECT" || return
}

sandbox_teardown() {
	kill "$MODEL_PID"
	containers | xargs -r docker rm --force >/dev/null 2>&1 || true
}

start_model() {
	node "$BATS_TEST_DIRNAME/../support/model-server.mjs" "$ROOT" 3>&- &
	MODEL_PID=$!
	eventually test -s "$ROOT/port"
	jq -n --arg url "http://127.0.0.1:$(<"$ROOT/port")/v1" '{providers: {test: {baseUrl: $url, apiKey: "fake",
		api: "openai-completions", models: [{id: "prompted", input: ["text", "image"]}]}}}' >"$AGENT/models.json"
	echo '{"defaultProvider": "test", "defaultModel": "prompted"}' >"$AGENT/settings.json"
}

put_on_path() {
	PATH=$1:$PATH
}

# The names of this project's containers.
containers() {
	docker ps --all --filter "label=pilab.sandbox.project=$PROJECT" --format '{{.Names}}'
}

no_container() {
	prints_nothing containers
}

# call TOOL [KEY VALUE]...: one tool call, with strings for arguments.
call() {
	jq -nc '$ARGS.positional as $words
		| [$words[0], ([range(1; $words | length; 2) | {($words[.]): $words[. + 1]}] | add // {})]' --args "$@"
}

sh_call() {
	call bash command "$1"
}

# The prompt for the calls on stdin.
as_prompt() {
	jq -sc .
}

# headless [PI ARGUMENTS]: makes the calls on stdin, and leaves what Pi says on stderr in $ROOT/stderr.
headless() {
	as_prompt | "$PILAB" sandbox -- -p --no-session "$@" >/dev/null 2>"$ROOT/stderr" || {
		local status=$?
		cat "$ROOT/stderr" >&2
		return "$status"
	}
}

# slash COMMAND...: runs `/sandbox COMMAND` for each, in one Pi.
slash() {
	"$PILAB" sandbox -- -p --no-session "${@/#//sandbox }" </dev/null
}

last_request() {
	jq -s '.[-1].body' "$REQUESTS"
}

# result N: what the model was told of its Nth call, from 1.
result() {
	last_request | jq -r --argjson n "$1" '[.messages[] | select(.role == "tool")][$n - 1].content'
}

system_prompt() {
	last_request | jq -r '.messages[0].content'
}

# is N PATTERN: the Nth result matches this glob.
is() {
	local got
	got=$(result "$1")

	# shellcheck disable=SC2053
	[[ $got == $2 ]] || { printf 'result %s is not %s:\n%s\n' "$1" "$2" "$got" >&2 && return 1; }
}

never_sent() {
	[[ -s $REQUESTS && $(<"$REQUESTS") != *"$1"* ]]
}

add_skill() {
	mkdir -p "$1"
	printf -- '---\nname: %s\ndescription: How to test\n---\nWrite the test first.\n' "${1##*/}" >"$1/SKILL.md"
}
