#!/bin/sh
# Usage: recipe.sh TASK_DIR OUT_DIR TRIALS PI_DIR
#
# The shell recipe that pilab replaces: copy, commit, one container for Pi, a diff, and one container for the tests.
set -eu

for trial in $(seq "$3"); do
	dir=$2/$trial
	mkdir -p "$dir"
	cp -r "$1/fixture" "$dir/work"
	cp -r "$4" "$dir/pi"
	git -C "$dir/work" init -q
	git -C "$dir/work" add -A
	git -C "$dir/work" -c user.name=bench -c user.email=bench@localhost commit -qm baseline
	docker run --rm -i --network host --user "$(id -u)" -e HOME=/tmp -e PI_CODING_AGENT_DIR=/pi -v "$dir/pi:/pi" \
		-v "$dir/work:/work" -w /work pi-lab:pinned \
		pi -p --mode json --provider bench --model bench <"$1/prompt.md" >"$dir/agent.log"
	git -C "$dir/work" diff >"$dir/changes.diff"
	# So that both sides run the same tests.
	cp -r "$1/hidden/." "$dir/work"
	docker run --rm --network none --user "$(id -u)" -e HOME=/tmp -e npm_config_update_notifier=false \
		-v "$dir/work:/work" -w /work pi-lab:pinned npm test >"$dir/verify.log"
done
