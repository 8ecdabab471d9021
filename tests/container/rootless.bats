#!/usr/bin/env bats

load ../support/lab

setup() { lab_setup; }

@test "PILAB_ROOTLESS on an engine that is not rootless is refused, since the agent would be root" {
	experiment quick '{label: m, script: [ls]}' </dev/null
	PILAB_ROOTLESS=1 run -3 "$PILAB" run e.yaml --out out
	contains "$output" 'this engine is not rootless'
	[ ! -e out ]
}
