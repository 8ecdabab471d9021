#!/usr/bin/env bats
# Whose time it is: an agent is charged its own and nobody else's, and a verifier gets a fair run.
# shellcheck disable=SC2016,SC2154
# scripts/test: alone

load ../support/lab
load ../gateway/helpers
setup() { lab_setup; }
teardown() {
	((${#PAUSED[@]} == 0)) || kill -CONT "${PAUSED[@]}" 2>/dev/null || true
	lab_teardown
}

PAUSED=()

# pause SECONDS PID...
pause() {
	PAUSED=("${@:2}")
	kill -STOP "${PAUSED[@]}"
	sleep "$1"
	kill -CONT "${PAUSED[@]}"
}

# task_with VERIFY [SECONDS]
task_with() {
	cp -r "$TASKS/quick" task
	printf '%s\n' 'prompt: p' "verify: $1" "verify_timeout: ${2:-300}" >task/task.yaml
}

crowd_the_machine() {
	local hog

	for ((hog = 0; hog < 6 * $(nproc); hog++)); do in_background timeout 120 sh -c 'while :; do :; done'; done
}

@test "the timeout fires for an agent that hangs after a cut stream" {
	serve '[{"say": "I", "cut": true, "times": 9}]'
	experiment quick "$(served m)" < <(printf '%s\n' 'timeout: 2s' 'retries: 1' && as_agent <<<'ask; sleep 600')
	run -3 --separate-stderr timeout 100 "$PILAB" run e.yaml --out out --json --no-check
	holds '.trials[0] | .reason == "provider" and .seconds >= 2 and .seconds < 4'
}

@test "a pause of the supervisor, or of all of pilab, is not the agent's time" {
	local who others

	serve '[]'
	experiment quick "$(served m)" < <(echo 'timeout: 4s' && as_agent <<<'ask; touch here; sleep 1; ask; sleep 1; touch done')
	for who in supervisor all; do
		rm -rf out
		in_background "$PILAB" run e.yaml --out out --no-check
		eventually compgen -G 'out/.stage-*/*/agent/work/here'
		others=()
		[ $who = supervisor ] || mapfile -t others < <(nursery_and_workers "$PID")
		pause 6 "$PID" "${others[@]}"
		wait "$PID"
		of m '.verdict == "PASS" and .ended == "done" and .seconds < 4 and .waited_seconds > 3'
	done
}

@test "a slow renewal of a key holds up only its own model, whose clock stops" {
	serve '[]'
	experiment quick "{label: slow, model: slow, base_url: '$URL', key_refresh: 1s, key_command: '[ ! -e asked ] || sleep 7; touch asked; echo \$TEST_KEY'}" \
		"$(served other)" < <(printf '%s\n' 'timeout: 6s' 'jobs: 2' && as_agent <<<'sleep 1; ask; [ $PILAB_MODEL = slow ] || { sleep 2; ask; }; touch done')
	lab --no-check
	of slow '.verdict == "PASS" and .ended == "done" and .waited_seconds > 6'
	of other '.verdict == "PASS" and .ended == "done" and .waited_seconds < 1'
	logged 'map(.model) == ["other", "other", "slow"]' server/requests.jsonl
}

@test "a pause is not the verifier's time, and tests that never end are run once" {
	local others

	task_with 'touch verifying; until [ -e go ]; do sleep 0.1; done; test -e done' 3
	experiment task '{script: [touch done]}' </dev/null
	in_background "$PILAB" run e.yaml --out out --no-check
	eventually compgen -G 'out/.stage-*/*/verifier/work/verifying'
	mapfile -t others < <(nursery_and_workers "$PID")
	pause 5 "$PID" "${others[@]}"
	sleep 0.5
	touch "$(echo out/.stage-*/*/verifier/work)/go"
	wait "$PID"
	[ "$(<out/trials/task/scripted/default/1/verdict)" = PASS ]

	rm -r out
	lab --no-check
	holds '.trials[0].reason == "verify_timeout"'
	[ "$(grep -c 'run again alone' out/trials/task/scripted/default/1/verify.log)" -eq 0 ] || (($(cut -d. -f1 /proc/loadavg) >= $(nproc)))
}

@test "a check and a verifier that a crowded machine starves are run again, alone" {
	# The verifier's container has a share of the processors to itself, so its slowness is acted out.
	task_with 'test -e done && sleep 3' 2
	experiment task '{script: [touch done]}' <<<'trials: 2'
	crowd_the_machine
	PILAB=$PILAB_PLAIN lab
	holds '[.trials[].verdict] == ["PASS", "PASS"]'
	contains "$(<out/trials/task/scripted/default/1/verify.log)" 'run again alone'
}

@test "stored work outlives a verifier that fails on a resume" {
	mkdir bin
	printf '#!/bin/sh\ncase "$*" in run*-verifier-*) echo "docker: no room" >&2; exit 125 ;; esac\nexec %s "$@"\n' "$(command -v docker)" >bin/docker
	chmod +x bin/docker
	serve "$(steps 'touch done')"
	experiment quick "$(served m)" </dev/null
	PATH=$PWD/bin:$PATH lab -3 --no-check
	PATH=$PWD/bin:$PATH lab -3 --no-check
	of m '.reason == "engine" and .ended == "done" and .attempt == 1'
	lab --no-check
	of m '.verdict == "PASS" and .attempt == 1'
	[ "$(requests)" -eq 2 ]
}
