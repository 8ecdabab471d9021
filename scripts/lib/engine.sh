# shellcheck shell=bash
# Finds a Docker engine, or starts a private one that leaves the machine's firewall, routes and bridges alone.

# Chooses the private engine that the functions below start and stop.
name_private_engine() {
	[[ $1 =~ ^pilab-[a-z0-9-]+$ ]] || die "PILAB_PRIVATE_ENGINE must look like pilab-NAME, not '$1'"
	ENGINE_NAME=$1
	ENGINE_RUN=/run/$1
	ENGINE_DATA=/var/lib/$1
	ENGINE_HOST=unix://$ENGINE_RUN/docker.sock
}

name_private_engine "${PILAB_PRIVATE_ENGINE:-pilab-engine}"

engine_answers() {
	docker version --format '{{.Server.Version}}' &>/dev/null
}

# Prints the private engine's pid. A pid file outlives a killed engine, and its number may be another's by now.
private_engine_pid() {
	local pid

	pid=$(cat "$ENGINE_RUN/pid" 2>/dev/null) && grep -qzxF "$ENGINE_HOST" "/proc/$pid/cmdline" 2>/dev/null &&
		echo "$pid"
}

clear_private_engine_state() {
	local mount

	[[ -e $ENGINE_RUN ]] || return 0
	while read -r _ mount _; do
		[[ $mount != "$ENGINE_RUN"/* ]] || as_root umount --lazy "$mount"
	done <<<"$(cat /proc/mounts)"
	as_root rm -rf --one-file-system "$ENGINE_RUN"
}

launch_private_engine() {
	[[ $(uname -s) == Linux ]] || die 'no Docker engine answers; start Docker Desktop, or set DOCKER_HOST'
	# An engine that is told to have no bridge deletes this one.
	[[ ! -e /sys/class/net/docker0 ]] || die "no Docker engine answers, but this machine has one (docker0 exists);" \
		"start it with 'sudo systemctl start docker', or set DOCKER_HOST"
	require program:dockerd:docker.io program:tini:tini
	say "Starting a private Docker engine with no network; its images go in $ENGINE_DATA"
	clear_private_engine_state
	as_root sh -es -- "$ENGINE_RUN" "$ENGINE_DATA" "$ENGINE_HOST" "$ENGINE_NAME" <<-'SCRIPT'
		umask 022
		mkdir -p "$1"
		echo '{}' >"$1/daemon.json"
		cd /
		PATH=$PATH:/usr/sbin:/sbin setsid --fork dockerd --bridge=none --iptables=false --ip-forward=false \
			--ip-masq=false --config-file "$1/daemon.json" --data-root "$2" --exec-root "$1/exec" \
			--pidfile "$1/pid" --host "$3" --containerd-namespace "$4" \
			--containerd-plugins-namespace "$4-plugins" </dev/null >"$1/log" 2>&1
	SCRIPT
}

await_private_engine() {
	local started=$SECONDS

	while ((SECONDS - started < 120)); do
		if [[ -S $ENGINE_RUN/docker.sock ]]; then
			[[ -O $ENGINE_RUN/docker.sock ]] || as_root chown "$EUID" "$ENGINE_RUN/docker.sock"
			engine_answers && return
		fi
		((SECONDS - started < 15)) || private_engine_pid >/dev/null || break
		sleep 0.2
	done
	tail -n 15 "$ENGINE_RUN/log" >&2
	die "the private engine did not start; its log is $ENGINE_RUN/log"
}

# Sets ENGINE_STARTED unless it was running already.
start_private_engine() {
	export DOCKER_HOST=$ENGINE_HOST
	unset DOCKER_CONTEXT DOCKER_TLS_VERIFY
	require program:docker:docker.io
	# From Debian 13 on the client has a package of its own.
	require program:docker:docker-cli
	if ! private_engine_pid >/dev/null; then
		export ENGINE_STARTED=true
		launch_private_engine
	fi
	await_private_engine
}

stop_private_engine() {
	local pid started=$SECONDS

	if pid=$(private_engine_pid); then
		as_root kill "$pid"
		while grep -qzxF "$ENGINE_HOST" "/proc/$pid/cmdline" 2>/dev/null; do
			((SECONDS - started < 90)) || die "the private engine (pid $pid) does not stop"
			sleep 0.2
		done
	fi
	clear_private_engine_state
}

use_engine() {
	local complaint

	if has docker; then
		complaint=$(docker version 2>&1) && return
		if [[ $complaint == *'permission denied'* && ${DOCKER_HOST-} != "$ENGINE_HOST" ]]; then
			die "a Docker engine runs, but you may not use it; join its group with" \
				"'sudo usermod -aG docker $(id -un)', log in again, and run this again"
		fi
	fi
	say "No Docker engine answers${DOCKER_HOST:+ at $DOCKER_HOST}."
	start_private_engine
}

explain_private_engine() {
	[[ ${DOCKER_HOST-} == "$ENGINE_HOST" ]] && private_engine_pid >/dev/null || return 0
	say
	say 'The private Docker engine is still running.'
	say "  To use it from this shell:  export DOCKER_HOST=$ENGINE_HOST"
	say '  To stop it:                 scripts/engine stop'
}
