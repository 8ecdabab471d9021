#!/usr/bin/env bats
# pilab run from end to end: real Pi, a real engine, and a model server on loopback.
# shellcheck disable=SC2016,SC2154 # bats sets $stderr and gives each test a subshell; single quotes hold the agent's commands

load ../support/lab
setup() { lab_setup; }

teardown() {
	lab_teardown
	rm -rf "/tmp/pilab-user-$$"
}

fix_and_idle() {
	serve "{\"fixer\": $(steps "cat src/slugify.js" '{"tool": "write", "args": {"path": "notes.txt", "content": "hi"}}' "$FIX")}"
	experiment node "$(served fixer 'price: {input: 3, output: 15, cache_read: 0.3}')" "$(served idle)" <<<"image: $1"
	lab
	holds '.complete and [.trials[].verdict] == ["PASS", "FAIL"] and [.arms[].rate] == [1, 0]'
	holds ".trials[0] | .made_by.pi == \"$2\" and .requests == 4 and .cost_usd == 0.01068 and (.scripted | not)
		and .tokens == {input: 2400, cache_read: 1600, cache_write: 0, output: 200}"
	holds '.trials[1] | .cost_usd == null and .reason == "tests_failed" and .ended == "done"'

	local dir name
	dir=$(jq -r '.trials[0].dir' <<<"$output")
	for name in result.json events.jsonl session.jsonl traffic.jsonl verify.log; do [ -s "$dir/$name" ]; done
	[ "$(cat "$dir/verdict" "$dir/agent.exit" "$dir/tests-touched.txt")" = $'PASS\nexit=0' ]
	[ ! -e "$dir/work" ]
	contains "$(cat "$dir/agent.log")" $'== call bash\ncat src/slugify.js\n\n== output\n'
	contains "$(cat "$dir/agent.log")" '== call write'
	cp -r "$TASKS/node/fixture" patched
	(cd patched && git apply "../$dir/changes.diff" && node --test && [ "$(cat notes.txt)" = hi ])
	prints_nothing find out -name '.stage-*'
}

@test "a fix passes and an idle model fails, on Pi 1.10.0" {
	fix_and_idle pi-lab:pinned 1.10.0
}

@test "a fix passes and an idle model fails, on Pi 0.84.3" {
	fix_and_idle pi-lab:0.84.3 0.84.3
}

@test "an agent that looks around finds only its task" {
	cp -r "$TASKS/node" task
	git -C task/fixture init -q
	git -C task/fixture -c user.name=a -c user.email=a@b commit -q --allow-empty -m 'the answer is in here'
	mkdir docker
	echo '{"proxies": {"default": {"httpProxy": "http://me:proxy-password@127.0.0.1:1"}}}' >docker/config.json
	cat >look.sh <<-'END'
		echo "user=$(id -u) name=$(whoami)"
		echo "links=$(ls /sys/class/net | while read -r n; do [ "$(cat /sys/class/net/$n/operstate)" = down ] || echo $n; done | xargs)"
		grep -E '^(CapEff|CapBnd|NoNewPrivs)' /proc/self/status | tr -d '\t'
		echo "commits=$(git log --all --oneline | wc -l) dirty=$(git status --porcelain | wc -l) files=$(git ls-files | xargs)"
		echo "secrets=$(find / \( -path /proc -o -path /usr -o -path /sys \) -prune -o \( -name 'hidden*' -o -name solution -o -name '*.sock' \) -print 2>/dev/null | wc -l)"
		touch /usr/x /pilab/x 2>&1 | grep -c Read-only
		cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline /pilab/state/*.json 2>/dev/null | tr '\0' '\n'
	END
	serve "$(steps "$(cat look.sh)")"
	experiment task "$(served m)" </dev/null
	DOCKER_CONFIG=$PWD/docker lab
	holds '.trials[0].verdict == "FAIL"'

	local seen
	seen=$(jq -r '.body.messages[] | select(.role == "tool") | .content' server/requests.jsonl)
	contains "$seen" $'name=agent\nlinks=lo\nCapEff:0000000000000000\nCapBnd:0000000000000000\nNoNewPrivs:1\n'
	contains "$seen" $'commits=1 dirty=0 files=package.json src/slugify.js test/slugify.test.js\nsecrets=0\n2\n'
	contains "$seen" pilab-stand-in
	lacks "$seen" 'user=0 '
	lacks "$seen" "$KEY"
	lacks "$seen" proxy-password
	holds ".headers.authorization == \"Bearer $KEY\"" server/requests.jsonl
	run -1 grep -r "$KEY" out
	contains "$(cat out/boundary.txt)" "lo (loopback only"
}

@test "the verifier is as shut in, and can run what it builds" {
	cp -r "$TASKS/quick" task
	cat >task/task.yaml <<-'END'
		prompt: p
		verify: |
          set -ex
          [ "$(id -u)" != 0 ] && grep -q 'CapBnd:.0000000000000000' /proc/self/status && [ ! -e .git ] && [ ! -w /usr ]
          [ "$(wc -l </proc/net/route)" -le 1 ]
          for dir in . /tmp "$HOME"; do echo '#!/bin/sh' >"$dir/built"; chmod +x "$dir/built"; "$dir/built"; done
          test -f done
	END
	experiment task '{script: [touch done]}' </dev/null
	lab
	holds '.trials[0] | .verdict == "PASS" and .tests.evidence == "exit_code"'
	contains "$stderr" "rests on the exit code alone"
}

@test "an ordinary user can run it, in a path full of odd characters" {
	local home=/tmp/pilab-user-$$ place="a b:c,d'e\"f" as_user=()
	if [ "$(id -u)" -eq 0 ]; then
		as_user=(setpriv --reuid 4321 --regid 4321 --groups "$(stat -c %g "${DOCKER_HOST#unix://}")")
	fi
	mkdir -p "$home/$place"
	cp "$PILAB" "$home/pilab"
	cp -r "$TASKS/quick" "$home/$place/t,1"
	cd "$home/$place"
	experiment 't,1' '{label: "m: \"x\", ../y", script: ["mkdir -p a/b; touch done a/b/c; chmod 000 a/b/c a/b a"]}' </dev/null
	((${#as_user[@]} == 0)) || chown -R 4321:4321 "$home"
	run -0 --separate-stderr "${as_user[@]}" env -u PILAB_CACHE HOME="$home/$place" TMPDIR="$home" sh -c 'umask 077; exec ../pilab run e.yaml --json'
	holds '.trials[0] | .verdict == "PASS" and .scripted and .model == "m: \"x\", ../y"'
	contains "$(cat runs/*/trials/*/*/default/1/changes.diff)" b/a/b/c
	prints_nothing find . -name '.stage-*'
}

@test "a broken set-up is exit 3 with its cause and cure, and no FAIL" {
	experiment quick '{script: []}' </dev/null
	DOCKER_HOST=unix://$PWD/none.sock lab -3
	contains "$stderr" "no Docker engine answers"
	contains "$stderr" "systemctl start docker"
	PILAB_ENGINE=no-such-docker lab -3
	contains "$stderr" "install Docker"
	experiment quick '{script: []}' <<<'image: no-such-image:1'
	lab -3
	contains "$stderr" "has no image 'no-such-image:1'; get it with"
	[ ! -e out ]

	serve '[]'
	kill "$SERVER"
	wait "$SERVER" || true
	experiment quick "$(served down)" <<<$'retries: 0\ntrials: 5'
	lab -3 --fail-under 1
	holds '(.complete | not) and .arms[0].errors == 5 and .arms[0].fails == 0 and .arms[0].rate == null'
	holds 'all(.trials[]; .reason == "provider" and (.detail | test("cannot reach the model server.*start it")))'
}

@test "the demo shows the solver passing and the cheat failing" {
	run -0 --separate-stderr "$PILAB" run "$ROOT/configs/demo.yaml" --jobs 3
	[[ $output =~ solver\ \(scripted\)\ +4/4\ +100%\ +51%–100% ]]
	[[ $output =~ sometimes\ \(scripted\)\ +2/4\ +50% ]]
	[[ $output =~ cheat\ \(scripted\)\ +0/4\ +0% ]]
	[ "$(grep -c '^\[[0-9]*/12\] \(PASS\|FAIL\) .*(scripted)' <<<"$stderr")" -eq 12 ]
	lacks "$output$stderr" $'\033'
	grep -q solver runs/demo-*/report.html
}

@test "init gives a working experiment, and overwrites nothing" {
	"$PILAB" init new
	echo '# mine' >>new/experiment.yaml
	run -2 "$PILAB" init new
	grep -q mine new/experiment.yaml
	"$PILAB" run new/experiment.yaml --trials 1 --fail-under 100%
}

@test "a reader that has gone changes no exit code, and a full disk does" {
	experiment quick '{script: [touch done]}' </dev/null
	run -0 bash -o pipefail -c '"$0" run e.yaml --out out 2>&1 | true' "$PILAB"
	run -2 bash -c '"$0" run e.yaml --out out >/dev/full' "$PILAB"
	contains "$output" 'cannot write the output'
}

@test "the runs of a shell loop never share a folder, are checked once, and pool" {
	cp -r "$TASKS/quick" task
	echo "# $RANDOM$RANDOM" >task/fixture/unique
	printf '#!/bin/sh\necho "$*" >>"%s/calls"\nexec docker "$@"\n' "$PWD" >engine
	chmod +x engine
	experiment task '{label: a, script: [touch done]}' '{label: b, script: []}' </dev/null
	PILAB_ENGINE=$PWD/engine run -1 "$PILAB" run e.yaml --fail-under 0.5
	[ "$(grep -c verifier calls)" -eq 4 ]
	rm calls
	PILAB_ENGINE=$PWD/engine in_background "$PILAB" run e.yaml --model b --fail-under 0
	PILAB_ENGINE=$PWD/engine "$PILAB" run e.yaml --model a
	wait "$PID"
	[ "$(grep -c verifier calls)" -eq 2 ]
	run -0 --separate-stderr "$PILAB" report runs/* --format json
	holds '[.arms[] | [.model, .passes, .fails]] == [["a", 2, 0], ["b", 0, 2]]'
}

@test "jobs bounds the agents at work, and trials start interleaved" {
	serve "$(steps '{"say": "hm", "delay": 1}')"
	experiment quick "$(served a)" "$(served b)" <<<'trials: 2'
	lab
	logged '[.[].body.model] == ["a", "b", "a", "b"] and all(.in_flight == 1)' server/requests.jsonl
}

@test "a terminal gets a bar with the time left, and colour unless NO_COLOR" {
	experiment quick '{script: [touch done]}' <<<'trials: 2'
	run -0 env -u NO_COLOR TERM=xterm script -qec "'$PILAB' run e.yaml" /dev/null </dev/null
	contains "$output" '[##########          ] 1/2'
	contains "$output" ' left'
	contains "$output" $'\033[32mPASS'
	run -0 env TERM=xterm script -qec "'$PILAB' run e.yaml --trials 1" /dev/null </dev/null
	contains "$output" '[1/1] PASS'
	[[ ! $output =~ $'\033'\[[0-9\;]*m ]]
}

@test "any prompt arrives whole" {
	cp -r "$TASKS/quick" task
	echo 'verify: test -f done' >task/task.yaml
	{ printf -- '--help @README "$(x)" é ' && head -c 300000 /dev/zero | tr '\0' y; } >task/prompt.md
	serve '[]'
	experiment task "$(served m 'context: 1000000')" </dev/null
	lab --no-check
	jq -j '.body.messages[] | select(.role == "user") | .content | if type == "string" then . else .[0].text end' server/requests.jsonl | cmp - task/prompt.md
}
