#!/usr/bin/env bats
# `pilab sandbox` as a person uses it: a real Pi in a terminal, under tmux.
# shellcheck disable=SC2016

load ../support/sandbox

setup() {
	sandbox_setup
	SOCKET=$(mktemp -u /tmp/pilab-tmux.XXXXXX)
}

teardown() {
	screen || true
	terminal kill-server || true
	rm -f "$SOCKET"
	sandbox_teardown
}

terminal() {
	tmux -f /dev/null -S "$SOCKET" "$@"
}

# Tall enough that nothing scrolls away.
open_pi() {
	terminal new-session -d -x 200 -y 400 "$PILAB" sandbox -- --no-session 3>&-
}

screen() {
	terminal capture-pane -p | sed '/^ *$/d'
}

shows() {
	screen | grep -E -- "$1" >/dev/null
}

sees() {
	eventually shows "$1"
}

enter() {
	terminal send-keys -l -- "$1"
	terminal send-keys Enter
}

choose_second() {
	terminal send-keys Down Enter
}

inside() {
	docker exec "$(containers)" "$@" >/dev/null
}

sleeping() {
	inside pgrep -f 'sleep 600'
}

awake() {
	inside true && ! sleeping
}

# What `enter` is given has to run `sleep 600`.
escape_ends() {
	enter "$1"
	eventually sleeping
	terminal send-keys Escape
	eventually awake
	sees "$2"
}

daily_work() {
	local name=pilab-test-$$-$RANDOM
	mkdir .pi
	echo '{"runtime": {"env": ["WORD=$(echo approved)"]}}' >.pi/sandbox.json
	open_pi

	sees 'run on the host: echo approved'
	choose_second
	sees 'sandbox: pilab-sandbox-'
	enter '!pwd'
	sees '^ */workspace *$'
	enter '/sandbox exec echo "$WORD in $PWD"'
	sees 'approved in /workspace'
	enter /sandbox
	sees '4g memory, 2 CPUs, 2g swap, 512 pids'
	enter '/sandbox doctor'
	sees 'ok +no capabilities'
	lacks "$(screen)" FAIL
	enter '/sandbox config'
	sees 'env +WORD'

	escape_ends '!timeout 700 sleep 600 & sleep 600' '\(cancelled\)'
	escape_ends '/sandbox exec sleep 600' '^ *aborted'
	escape_ends "$(sh_call 'sleep 600' | as_prompt)" 'Command aborted'

	enter "$(call read path "$OUTSIDE/secret.txt" | as_prompt)"
	sees 'wants to read outside'
	terminal send-keys Enter
	sees 'the user must allow it'
	sees '^ *Done'
	never_sent 'the secret'
	enter "$({
		call read path "$OUTSIDE/secret.txt"
		call read path ../outside/secret.txt
		sh_call 'echo $((6 * 7))-end'
	} | as_prompt)"
	sees 'wants to read outside'
	choose_second
	sees 42-end
	is 3 'the secret'
	is 4 'the secret'
	enter '/sandbox paths'
	sees "^ *$OUTSIDE/secret.txt *\$"

	enter '/sandbox tiers set small'
	sees 'The tier is small'
	enter '/sandbox stop'
	sees 'Removed pilab-sandbox-'
	no_container
	enter '!touch ran'
	sees 'Nothing was run'
	[[ ! -e ran ]]
	enter '/sandbox start'
	sees 'is running'
	inside touch /tmp/mark

	enter /new
	sees 'New session started'
	enter /reload
	sees Reloaded
	enter '!ls /tmp/mark*; echo "$WORD again"'
	sees '^ */tmp/mark *$'
	sees 'approved again'
	enter "/sandbox keep $name"
	sees "Keeping $name"
	enter /quit
	eventually closed
	[[ $(containers) == "$name" ]]
	run -0 slash status stop
	[[ $output == *"$name, running, kept"*'1g memory'* ]]
	no_container
}

closed() {
	! terminal has-session 2>/dev/null
}

@test "a day's work with Pi 1.10.0" {
	daily_work
}

@test "a day's work with Pi 0.84.3" {
	put_on_path "$PILAB_TEST_OLD_PI"
	daily_work
}

@test "closing the terminal removes the container" {
	open_pi
	sees 'sandbox: pilab-sandbox-'
	[[ $(containers) ]]
	terminal kill-server
	eventually no_container
}

@test "with no container, the older Pi's ! does not fall back to the host" {
	put_on_path "$PILAB_TEST_OLD_PI"
	echo '{"runtime": {"tier": "huge"}}' >"$AGENT/sandbox.json"
	open_pi
	sees 'No sandbox: .*expected small, medium or large'
	enter '!touch ran'
	sees 'Nothing was run'
	[[ ! -e ran ]]
}
