# For tests of how pilab deals with the engine.

load ../support/lab

# engine_where <<<'LINES OF BASH': puts a `docker` on PATH that runs them, and then the real one with "$@".
# They can call the real one as `real`, and `refuse MESSAGE [STATUS]`.
engine_where() {
	REAL_DOCKER=${REAL_DOCKER:-$(command -v docker)}
	mkdir -p bin
	{
		printf '#!/usr/bin/env bash\nreal() { %q "$@"; }\n' "$REAL_DOCKER"
		# shellcheck disable=SC2016,SC2028
		echo 'refuse() { printf "%b\n" "$1" >&2; exit "${2:-1}"; }'
		printf 'echo "$*" >>%q\n' "$PWD/calls"
		cat
		printf 'exec %q "$@"\n' "$REAL_DOCKER"
	} >bin/docker
	chmod +x bin/docker
	PATH=$PWD/bin:$PATH
}

# says_of_itself FILTER: a line for engine_where that passes the engine's `info` through jq.
says_of_itself() {
	# shellcheck disable=SC2016
	printf '[[ $1 != info ]] || { real "$@" | jq -c %q; exit; }\n' "$1"
}

# build_image NAME LINE...: as a user would, with the client's own builder. Prints the image's id.
build_image() {
	printf '%s\n' "${@:2}" | docker build --quiet --network none --tag "$1" - >/dev/null
	image_id "$1"
}

image_id() {
	docker image inspect "$1" | jq -er '.[0].Id'
}
