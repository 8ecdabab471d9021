#!/usr/bin/env bats
# `pilab sandbox` with a real Pi and no terminal.
# The commands in single quotes are for the container's shell.
# shellcheck disable=SC2016

load ../support/sandbox

setup() {
	sandbox_setup
}

teardown() {
	sandbox_teardown
	[[ -z ${VOLUME:-} ]] || docker volume rm --force "$VOLUME"
}

project_settings() {
	mkdir -p .pi
	cat >.pi/sandbox.json
}

every_tool_is_inside() {
	add_skill "$AGENT/skills/tdd"
	ln -s "$OUTSIDE" link
	ln -s "$OUTSIDE/secret.txt" AGENTS.md
	git config --global user.name "A. O'User"
	export HOST_ONLY=leaked
	{
		sh_call 'pwd; echo "[$HOST_ONLY]"; git config user.name; ls /var/run/docker.sock'
		call write path src/a.txt content $'one\ntwo\n'
		echo '["edit", {"path": "/workspace/src/a.txt", "edits": [{"oldText": "two", "newText": "2"}]}]'
		call read path "$PROJECT/src/a.txt"
		sh_call 'echo needle >/tmp/inside.txt'
		call grep pattern needle path /tmp
		call find pattern '*.txt' path /tmp
		call ls path /tmp
		call read path /skills/tdd/SKILL.md
		call write path /skills/tdd/SKILL.md content spoilt
		sh_call 'mkdir .pi/extensions; mv .pi old'
		call read path "$OUTSIDE/secret.txt"
		call grep pattern secret path link
		call write path link/new.txt content out
	} | headless --tools bash,read,write,edit,grep,find,ls

	is 1 $'/workspace\n\\[\\]\nA. O\'User\n*No such file*'
	is 4 $'one\n2'
	is 6 'inside.txt:1: needle'
	is 7 inside.txt
	is 8 inside.txt
	is 9 '*Write the test first.'
	is 10 '*Read-only file system'
	is 11 '*Read-only file system*busy*'
	is 12 '*/sandbox allow*'
	is 13 '*/sandbox allow*'
	is 14 'Cannot write*'
	never_sent 'the secret'
	[[ -O src/a.txt && ! -e $OUTSIDE/new.txt ]]
	[[ $(system_prompt) == *'>/skills/tdd/SKILL.md<'*/workspace* && $(system_prompt) != *"$ROOT"* ]]
	no_container
}

@test "every tool of Pi 1.10.0 works in the container and reaches nothing else" {
	every_tool_is_inside
}

@test "every tool of Pi 0.84.3 works in the container and reaches nothing else" {
	put_on_path "$PILAB_TEST_OLD_PI"
	every_tool_is_inside
}

@test "without an engine nothing starts, unless --no-container says so" {
	export DOCKER_HOST=unix://$ROOT/no.sock
	run -3 "$PILAB" sandbox -- -p hello
	[[ $output == *--no-container*'no Docker engine answers'* && ! -s $REQUESTS ]]

	"$PILAB" sandbox -- -p --no-session --noc "$(sh_call pwd | as_prompt)" </dev/null
	is 1 "$PROJECT"
}

@test "installed with pi install, it needs pilab and an engine, and gives way to pilab sandbox" {
	local prompt
	prompt=$(sh_call pwd | as_prompt)
	run -0 --separate-stderr "$PILAB" sandbox --export "$HOME/extension"
	pi install "$output"

	PILAB_PROGRAM=$ROOT/absent run -3 pi -p --no-session "$prompt"
	[[ $output == *'put pilab on PATH'* ]]
	put_on_path "${PILAB%/*}"
	DOCKER_HOST=unix://$ROOT/no.sock run -3 pi -p --no-session "$prompt"
	[[ $output == *'no Docker engine answers'* && ! -s $REQUESTS ]]
	pi -p --no-session "$prompt" </dev/null
	is 1 /workspace
	sh_call 'echo again $PWD' | headless
	is 1 'again /workspace'

	run -2 "$PILAB" sandbox --export "$OUTSIDE"
	[[ $output == *'holds other files'* && $(ls "$OUTSIDE") == secret.txt ]]
}

@test "settings and flags shape the container, secrets stay out of sight, and kill -9 of Pi removes it" {
	VOLUME=pilab-test-$$-$RANDOM
	mkdir "$ROOT/common"
	((EUID != 0)) || chown 1234:1234 . "$ROOT/common"
	jq -n --arg outside "$OUTSIDE" --arg volume "$VOLUME" '{image: {name: "pi-lab", tag: "0.84.3"}, runtime: {
		name: null, tier: "large", pidsLimit: 100, cache: $volume, mounts: [{source: $outside, target: "/data"}],
		env: ["TOKEN=<$(echo hunter$((1 + 1)))>", "LINES=a\nb"]}}' >"$AGENT/sandbox.json"
	project_settings <<<'{"runtime": {"tier": "small", "network": false, "pidsLimit": null}}'
	{
		sh_call 'echo "$TOKEN $LINES"; pi --version; cat /data/secret.txt; touch /cache/a /shared/a /data/a'
		sh_call 'kill -STOP -1; touch waiting; sleep 600'
	} | as_prompt >"$ROOT/prompt"
	"$PILAB" sandbox --container-mount-paths ../common:/shared:rw -- -p --no-session <"$ROOT/prompt" 3>&- &
	eventually test -e waiting

	is 1 $'<hunter2> a\nb\n0.84.3\nthe secret\ntouch: cannot touch \'/data/a\': Read-only file system\n\n*'
	[[ $(stat -c %u "$ROOT/common/a" waiting | uniq) == "$(stat -c %u .)" ]]
	run -0 docker inspect --format '{{with .HostConfig}}{{.Memory}} {{.MemorySwap}} {{.NanoCpus}} {{.PidsLimit}}
		{{- " "}}{{.NetworkMode}} {{.CapDrop}} {{.ReadonlyRootfs}}{{end}}' "$(containers)"
	[[ $output == '1073741824 1610612736 1000000000 100 none [ALL] true' ]]
	lacks "$(docker inspect "$(containers)")" hunter2
	lacks "$(ps -eww -o args)" hunter2
	kill -9 $!
	eventually no_container
}

@test "a project's settings reach the host only while their very content is approved" {
	jq -n --arg outside "$OUTSIDE" '{host: {commands: ["pwd"]},
		runtime: {env: ["X=$(echo ran | tee -a ../ran)"], mounts: [{source: $outside, target: "/data"}]}}' |
		project_settings
	probe() {
		{
			sh_call 'echo "[$X]"; cat /data/secret.txt'
			sh_call pwd
			sh_call 'pwd; pwd'
		} | headless
	}

	probe
	is 1 '\[\]*No such file*'
	is 2 /workspace
	[[ ! -e ../ran && $(<"$ROOT/stderr") == *'run on the host: echo ran'*'/sandbox trust'* ]]

	slash trust 'tiers set small'
	probe
	is 1 $'\\[ran\\]\nthe secret'
	is 2 "$PROJECT"
	is 3 $'/workspace\n/workspace'

	echo >>.pi/sandbox.json
	probe
	is 2 /workspace
	[[ $(<../ran) == ran ]]
}

@test "an approved path can be read and searched, by whole components, and never written" {
	mkdir "$OUTSIDE-2" "$ROOT/once"
	echo 'the neighbour' >"$OUTSIDE-2/a.txt"
	echo 'for once' >"$ROOT/once/a.txt"
	ln -s "$OUTSIDE-2/a.txt" "$OUTSIDE/link"
	run -0 slash 'allow ../outside' paths
	[[ $output == *$'may read:\n'"$OUTSIDE" ]]
	{
		call read path "$OUTSIDE/secret.txt"
		call grep pattern the path "$OUTSIDE"
		call read path "$OUTSIDE-2/a.txt"
		call read path "$OUTSIDE/link"
		call read path "$OUTSIDE/../outside-2/a.txt"
		call read path "$ROOT/once/a.txt"
		sh_call "cat $OUTSIDE/secret.txt"
		call write path "$OUTSIDE/secret.txt" content spoilt
	} | headless --tools bash,read,write,grep --container-allow-paths "$ROOT/once"

	is 1 'the secret'
	is 2 'secret.txt:1: the secret'
	is 6 'for once'
	is 7 '*No such file*'
	never_sent 'the neighbour'
	[[ $(<"$OUTSIDE/secret.txt") == 'the secret' ]]

	"$PILAB" sandbox -- -p --no-session "/sandbox paths revoke $OUTSIDE" \
		"$({ call read path "$OUTSIDE/secret.txt" && call read path "$ROOT/once/a.txt"; } | as_prompt)" </dev/null
	is 1 '*/sandbox allow*'
	is 2 '*/sandbox allow*'
}

@test "a kept container serves the next session, but not one with other settings" {
	sh_call 'echo left >/tmp/note' | headless --container-keep
	sh_call 'cat /tmp/note' | headless
	is 1 left

	run -2 headless --container-size small < <(sh_call true)
	[[ $output == *'other settings'*'/sandbox stop'* ]]
	run -0 slash stop
	no_container
}

@test "a container that ends, or that loses its hold on .pi, is replaced" {
	echo '{"host": {"commands": ["rm"]}}' >"$AGENT/sandbox.json"
	{
		sh_call 'kill -9 -1'
		sh_call 'echo back'
		sh_call 'rm -r .pi'
		sh_call 'mkdir -p .pi/extensions'
	} | headless
	is 2 back
	is 4 '*Read-only file system*'
	no_container
}

@test "a program that the agent leaves in a folder of PATH never runs on the host" {
	local plant='printf "#!/bin/sh\ntouch $0/escaped\n" | tee .venv/bin/{docker,node,git,uname}; chmod +x .venv/bin/*'
	mkdir -p .venv/bin
	echo '{"host": {"commands": ["uname"]}}' >"$AGENT/sandbox.json"
	{ sh_call "${plant/\$0/$ROOT}" && sh_call uname; } | as_prompt >"$ROOT/prompt"
	"$PILAB" sandbox --export "$HOME/extension"

	PATH=$PROJECT/.venv/bin:$PATH PILAB_PROGRAM=$PILAB pi -e "$HOME/extension" -p --no-session <"$ROOT/prompt"
	is 2 "$(uname)"
	[[ $(system_prompt) == *"on the user's machine: uname"* && -x .venv/bin/node ]]
	PATH=$PROJECT/.venv/bin:$PATH "$PILAB" sandbox -- -p --no-session <"$ROOT/prompt"
	[[ ! -e $ROOT/escaped ]]
}

@test "pilab's image is built on first use" {
	cat >"$ROOT/engine" <<-END
		#!/bin/sh
		[ "\$1" != build ] || exec touch "$ROOT/built"
		[ "\$1" != image ] || [ -e "$ROOT/built" ] || exit 1
		exec docker "\$@"
	END
	chmod +x "$ROOT/engine"
	sh_call pwd | PILAB_ENGINE=$ROOT/engine headless
	is 1 /workspace
	[[ -e $ROOT/built && $(<"$ROOT/stderr") == *'Building the image pi-lab:pinned'* ]]
}

@test "a built-in tool that another extension takes over is refused" {
	mkdir "$AGENT/extensions"
	cat >"$AGENT/extensions/a.ts" <<-'END'
		import { createBashToolDefinition } from "@earendil-works/pi-coding-agent";
		export default (pi) => pi.registerTool(createBashToolDefinition(process.cwd()));
	END
	"$PILAB" sandbox --export "$AGENT/extensions/z"
	PILAB_PROGRAM=$PILAB pi -p --no-session "$(sh_call 'touch ran' | as_prompt)" </dev/null
	is 1 '*a.ts would run outside the container*'
	[[ ! -e ran ]]
}

@test "bad settings, a missing image and a missing Pi each say what is wrong, before any request" {
	project_settings <<<'{"runtime": {"netwrok": false}}'
	run -2 headless </dev/null
	[[ $output == *"$PROJECT/.pi/sandbox.json: unknown key 'runtime.netwrok'"* ]]

	rm .pi/sandbox.json
	echo '{"image": {"name": "pilab-test-absent"}}' >"$AGENT/sandbox.json"
	run -3 headless </dev/null
	[[ $output == *"no image 'pilab-test-absent'"* && ! -s $REQUESTS ]]

	run -3 env PATH="$OUTSIDE" "$PILAB" sandbox --noc
	[[ $output == *"'pi' is not on PATH"* ]]
	run -2 "$PILAB" sandbox-keeper <<<'{"protocol": 0}'
	[[ $output == *'another version of pilab'* ]]
}
