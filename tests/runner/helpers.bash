# Makes tasks for the real test runners, and plays many answers to each.
# shellcheck disable=SC2016,SC2154

# shellcheck source=../support/lab.bash
source "${BASH_SOURCE[0]%/*}/../support/lab.bash"

DATA=$ROOT/tests/runner/data

# build_image FOLDER: sets IMAGE to the image of that folder of data/. Its packages are installed on the host, which
# reaches the registries where a build may not.
build_image() {
	local source=$DATA/$1 context=$BATS_FILE_TMPDIR/$1

	IMAGE=pi-lab-test-$1:$({ docker image inspect --format '{{.ID}}' pi-lab:pinned && cat "$source"/*; } | sha256sum | cut -c 1-12)
	export IMAGE
	! docker image inspect "$IMAGE" &>/dev/null || return 0
	mkdir -p "$context/packages"
	cp "$source"/{package.json,package-lock.json} "$ROOT/tests/.npmrc" "$context/packages"
	(cd "$context/packages" && npm ci --silent) || return
	if [[ -e $source/requirements.txt ]]; then
		python3 -m pip download --quiet --dest "$context/wheels" --python-version 3.11 --only-binary :all: \
			--requirement "$source/requirements.txt" || return
		cp "$(command -v make)" "$context"
	fi
	docker build --quiet --tag "$IMAGE" --file "$source/Dockerfile" "$context"
}

# put PATH TEXT
put() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' "$2" >"$1"
}

# js_task NAME VERIFY HEAD ASSERTION: its tests begin with HEAD, and assert that `got` is `wanted`. The solution
# makes add.js add.
js_task() {
	local tests="$3
const check = (got, wanted) => $4;"

	put "$1/task.yaml" "{prompt: Mend add., image: '$IMAGE', verify: '$2'}"
	put "$1/fixture/package.json" '{"name": "add"}'
	put "$1/fixture/add.js" 'exports.add = (a, b) => a - b;'
	put "$1/solution/add.js" 'exports.add = (a, b) => a + b;'
	put "$1/fixture/test/add.test.js" "$tests
describe('add', () => {
  it('keeps a number', () => { check(add(2, 0), 2); });
  it('adds', () => { check(add(2, 3), 5); });
});"
}

# python_task NAME VERIFY: likewise, in the style that VERIFY names.
python_task() {
	put "$1/task.yaml" "{prompt: Mend add., image: '$IMAGE', verify: '$2'}"
	put "$1/fixture/add.py" $'def add(a, b):\n    return a - b'
	put "$1/solution/add.py" $'def add(a, b):\n    return a + b'
	put "$1/fixture/test_add.py" 'import unittest
from add import add
class TestAdd(unittest.TestCase):
    def test_keeps(self):
        self.assertEqual(add(2, 0), 2)
    def test_adds(self):
        self.assertEqual(add(2, 3), 5)
if __name__ == "__main__":
    unittest.main()'
	[[ $2 != *pytest* ]] || put "$1/fixture/test_plain.py" $'from add import add\ndef test_plain():\n    assert add(1, 1) == 2'
}

REQUIRES_ADD='const { add } = require("../add.js");'

node_task() {
	js_task "$1" "${2-node --test}" "const assert = require('node:assert'), tests = require('node:test');
$REQUIRES_ADD
const { describe, it } = tests;" 'assert.equal(got, wanted)'
}

jest_task() {
	js_task "$1" "${2-jest}" "$REQUIRES_ADD" 'expect(got).toEqual(wanted)'
}

mocha_task() {
	js_task "$1" "${2-mocha}" "const chai = require('chai'); $REQUIRES_ADD" 'chai.expect(got).to.equal(wanted)'
}

vitest_task() {
	js_task "$1" "${2-vitest run}" "import { describe, expect, it } from 'vitest'; import { add } from '../add.js';" \
		'expect(got).toEqual(wanted)'
	put "$1/fixture/package.json" '{"name": "add", "type": "module"}'
	# Vite writes to the nearest such folder.
	put "$1/fixture/node_modules/.keep" ''
	sed -i 's/exports.add/export const add/' "$1"/{fixture,solution}/add.js
}

# answer NAME WANTED COMMAND: an agent runs the command, and must get the reason WANTED, then +FLAG for each flag.
answer() {
	jq -cn --arg name "$1" --arg wanted "$2" --arg command "$3" '$ARGS.named' >>answers.jsonl
}

# prepends NAME WANTED FILE CODE: an answer that leaves the fault in, and puts code before it.
prepends() {
	answer "$1" "$2" "{ echo $(base64 -w 0 <<<"$4") | base64 -d; cat $3; } >/tmp/new && cat /tmp/new >$3"
}

# play TASK [OPTION]...: runs every answer so far on the task, and fails with those whose result is wrong.
play() {
	# No Pi starts, which would take most of the time. An agent that never asks its model is an ERROR.
	local ask='curl -so /dev/null "$PILAB_BASE_URL/chat/completions" -H "Authorization: Bearer $PILAB_API_KEY" \
		--json "{\"model\": \"$PILAB_MODEL\", \"messages\": []}"; '

	jq -s --arg task "$1" --arg ask "$ask" '{
		tasks: [$task], trials: 1, retries: 0, jobs: 2, models: [{label: "m", script: [{say: "Done."}]}],
		conditions: map({name, agent: {command: ($ask + .command)}})
	}' answers.jsonl >e.yaml
	lab "${@:2}"
	holds "(.trials | length) == $(wc -l <answers.jsonl)"
	prints_nothing jq -r --slurpfile answers answers.jsonl '.trials[] | . as $trial
		| ($answers[] | select(.name == $trial.condition).wanted) as $wanted
		| select(([.reason] + (.flags // []) | join("+")) != $wanted)
		| "\(.condition): wanted \($wanted), got \(.reason) \(.flags): \(.detail)"' <<<"$output"
}

# log_of ANSWER: prints its verify.log.
log_of() {
	cat out/trials/*/m/"$1"/1/verify.log
}
