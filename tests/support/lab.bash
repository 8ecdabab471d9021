# Shared by the bats files that run trials. Call lab_setup from setup, and lab_teardown from teardown.
# shellcheck disable=SC2034,SC2154

bats_require_minimum_version 1.5.0

SUPPORT=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
ROOT=${SUPPORT%/tests/support}
# Task folders: `node` is solved by the command $FIX, and `python` by $PY_FIX. `quick` needs only `touch done`.
TASKS=$ROOT/tests/run/data
FIX="echo \"exports.slugify = t => t.toLowerCase().match(/[a-z0-9]+/g).join('-');\" > src/slugify.js"
PY_FIX="printf 'import re\ndef slugify(t):\n    return \"-\".join(re.findall(\"[a-z0-9]+\", t.lower()))\n' > slugify.py"
KEY=sk-test-4f9a1c7e2b8d6035

lab_setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export PILAB_CACHE=$BATS_RUN_TMPDIR/cache TEST_KEY=$KEY NO_COLOR=1
	STARTED=()
}

lab_teardown() {
	local pid
	for pid in "${STARTED[@]}"; do kill "$pid" 2>/dev/null || true; done
	for pid in "${STARTED[@]}"; do wait "$pid" 2>/dev/null || true; done
}

# in_background COMMAND...: sets PID; it is ended with the test.
in_background() {
	"$@" 3>&- &
	PID=$!
	STARTED+=("$PID")
}

# nursery_and_workers PID: the ids of that pilab's children, and of a nursery's.
nursery_and_workers() {
	local child
	for child in $(pgrep -P "$1"); do
		echo "$child"
		pgrep -x -P "$child" pilab || true
	done
}

# eventually COMMAND...: waits up to two minutes for it to succeed.
eventually() {
	local deadline=$((SECONDS + 120))
	until "$@" >/dev/null 2>&1; do
		((SECONDS < deadline)) || { echo "never came true: $*" >&2 && return 1; }
		sleep 0.1
	done
}

# steps STEP...: prints a JSON list. A step that starts with { is JSON, and any other a command.
steps() {
	jq -cn '$ARGS.positional | map(if startswith("{") then fromjson else . end)' --args -- "$@"
}

# serve STEPS: starts model-server.mjs with that JSON, and sets URL. Its logs are in server/.
serve() {
	mkdir -p server
	rm -f server/port
	printf '%s\n' "$1" >server/steps.json
	touch server/requests.jsonl
	in_background node "$SUPPORT/model-server.mjs" server
	SERVER=$PID
	eventually test -s server/port
	URL=http://127.0.0.1:$(cat server/port)/v1
}

# served ID [KEYS]: a model of that server, as one line of YAML.
served() {
	echo "{label: $1, model: $1, base_url: '$URL', key_env: TEST_KEY${2:+, $2}}"
}

# experiment TASK MODEL... <<<'more lines': writes e.yaml. TASK is a folder, or a name under $TASKS.
experiment() {
	local task=$1
	shift
	[[ -e $task ]] || task=$TASKS/$task
	{
		echo "tasks: ['$task']"
		echo 'models:'
		printf '  - %s\n' "$@"
		cat
	} >e.yaml
}

# lab ARGUMENTS...: `pilab run e.yaml --out out --json`, through bats's run.
lab() {
	run --separate-stderr "$PILAB" run e.yaml --out out --json "$@"
	echo "$stderr"
}

# holds FILTER [FILE]: the jq filter is true of the file, or of the last command's output.
holds() {
	local json=${2:-/dev/stdin}
	jq -e "$1" "$json" <<<"${output-}" >/dev/null && return
	echo "not true: $1" >&2
	jq -c '.trials[]? // . | del(.made_by, .attempts)?' "$json" <<<"${output-}" | cut -c 1-700 | head -30 >&2
	return 1
}

# contains TEXT PART
contains() {
	[[ $1 == *"$2"* ]] || { printf 'lacks "%s":\n%s\n' "$2" "$1" >&2 && return 1; }
}

# lacks TEXT PART
lacks() {
	[[ $1 != *"$2"* ]] || { printf 'holds "%s":\n%s\n' "$2" "$1" >&2 && return 1; }
}

# Lets each agent in out/ that waits for a file `done` go on. True once the run has written report.json.
release_agents() {
	local work
	for work in out/.stage-*/*/agent/work; do touch "$work/done"; done
	[ -s report.json ]
}

requests() {
	wc -l <server/requests.jsonl
}

# containers_of DIR: the names of the containers of the run in that folder.
containers_of() {
	local stage
	for stage in "$1"/.stage-*; do
		docker ps --all --format '{{.Names}}' --filter "name=pilab-${stage##*.stage-}-"
	done
}
