#!/usr/bin/env bats
# The set-up that quickstart and test share, with stand-ins for the programs that would change the machine.
# shellcheck disable=SC2016

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_DIRNAME/../.." || return
	export CALLS=$BATS_TEST_TMPDIR/calls PILAB_PRIVATE_ENGINE=pilab-test-$$
	mkdir "$BATS_TEST_TMPDIR/bin"
	PATH=$BATS_TEST_TMPDIR/bin:$PATH
}

stand_in() {
	printf '#!/bin/sh\necho "%s $*" >>"%s"\n%s\n' "$1" "$CALLS" "$2" >"$BATS_TEST_TMPDIR/bin/$1"
	chmod +x "$BATS_TEST_TMPDIR/bin/$1"
}

in_script() {
	bash -euo pipefail -c "for part in common packages tools engine image; do source scripts/lib/\$part.sh; done
		as_root() { echo \"as root: \$*\"; }; $1"
}

@test "only what is missing is installed, and it is named" {
	run -0 in_script 'apt_install() { echo "$*" >>"'"$CALLS"'"; }; require program:sh:dash program:no-such:extra'
	[[ $output == 'Installing with apt-get: extra' && $(<"$CALLS") == extra ]]
}

@test "without apt the missing packages are listed" {
	run -2 in_script 'PATH=/nonexistent; require file:/no-such:extra'
	[[ $output == *'no apt-get'*'names: extra'* ]]
}

@test "an engine that answers is used as it is" {
	stand_in docker true
	run -0 in_script use_engine
	[[ -z $output ]]
}

@test "an engine that refuses the user gets advice, and no second engine" {
	stand_in docker 'echo permission denied >&2; exit 1'
	run -2 in_script use_engine
	[[ $output == *'usermod -aG docker'* && $output != *'as root'* ]]
}

@test "where docker.io brings no client, as on Debian 13, docker-cli is installed too" {
	run -0 in_script 'apt_install() { echo "$*" >>"$CALLS"; }; need_is_met() { grep -qs docker-cli "$CALLS"; }
		private_engine_pid() { true; }; await_private_engine() { true; }; start_private_engine'
	[[ $(<"$CALLS") == $'docker.io\ndocker-cli' ]]
}

@test "a stale pid file gets nobody killed" {
	echo $$ >"$BATS_TEST_TMPDIR/pid"
	run -0 in_script "ENGINE_RUN='$BATS_TEST_TMPDIR'; stop_private_engine"
	[[ $output == "as root: rm -rf --one-file-system $BATS_TEST_TMPDIR" ]]
}

@test "the base is pulled if that works, and made here otherwise" {
	stand_in pilab true
	stand_in docker 'case $* in pull*) exit 0 ;; *) exit 1 ;; esac'
	run -0 in_script 'make_local_base() { echo made; }; use_image pilab pi-lab:pinned pull'
	[[ $output != *made* && $(<"$CALLS") == *'docker pull'*'pilab image build'* ]]
	stand_in docker false
	run -0 in_script 'make_local_base() { echo made; }; use_image pilab pi-lab:pinned pull'
	[[ $output == *'No image registry'*made* ]]
}

@test "the tests never pull" {
	stand_in pilab true
	stand_in docker false
	run -0 in_script 'make_local_base() { echo made; }; use_image pilab pi-lab:pinned no-pull'
	[[ $output == *made* && $(<"$CALLS") != *pull* ]]
}
