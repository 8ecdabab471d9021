#!/usr/bin/env bats
# Engines whose CPUs, kernel or clock are not the client's.
# shellcheck disable=SC2016,SC2154

load helpers

setup() {
	lab_setup
	# The container that asks an image for its facts must start too.
	export PILAB_CACHE=$PWD/cache
	experiment quick '{label: m, script: [touch done]}' <<<'limits: {cpus: 2}'
}

teardown() { lab_teardown; }

@test "an engine with fewer CPUs than the client runs trials, says so, and changes no hash" {
	lab
	local hash
	hash=$(jq -er .made_by.settings_hash out/trials/quick/m/default/1/result.json)
	lacks "$stderr" 'the engine has'
	rm -r out cache

	engine_where <<-E
		$(says_of_itself '.NCPU = 1 | .MemTotal = 1073741824')
		[[ \$* != *'--cpus 2 '* ]] ||
			refuse 'docker: Error response from daemon: range of CPUs is from 0.01 to 1.00, as there are only 1 CPUs available' 125
	E
	lab
	holds '.trials[0].verdict == "PASS"'
	contains "$stderr" 'the engine has 1 CPU, so a trial gets no more, though limits.cpus is 2'
	contains "$stderr" 'the engine has 1 GiB of memory'
	contains "$(<out/boundary.txt)" 'cpus 1,'
	holds ".made_by.settings_hash == \"$hash\"" out/trials/quick/m/default/1/result.json
	run -0 "$PILAB" doctor
	contains "$output" 'answers, with 1 CPU and 1 GiB'
}

@test "an engine with more CPUs than the client gives a trial all that it asks for" {
	engine_where <<-E
		$(says_of_itself '.NCPU = 1000')
		set -- "\${@/#999/1}"
	E
	experiment quick '{label: m, script: [touch done]}' <<<'limits: {cpus: 999}'
	lab
	contains "$(grep -e -agent calls)" '--cpus 999 '
}

@test "an engine that cannot limit CPUs, memory or processes runs trials, with a warning for each" {
	engine_where <<-E
		$(says_of_itself '.CpuCfsQuota = false | .MemoryLimit = false | .PidsLimit = false')
		[[ \$* != *--cpus* ]] || refuse 'docker: Error response from daemon: NanoCPUs can not be set' 125
	E
	lab
	holds '.trials[0].verdict == "PASS"'
	for limit in cpus memory pids; do
		contains "$stderr" "the engine does not limit $limit"
	done
}

@test "a container's end is understood when the engine's clock is ahead or behind" {
	cp -r "$TASKS/quick" task
	echo 'verify: test -e done && node -e "for (const all = [];;) all.push(Buffer.alloc(1e7, 1))"' >task/task.yaml
	echo 'prompt: Do it.' >>task/task.yaml
	experiment task '{label: m, script: [touch done]}' <<<$'limits: {memory: 300m}\nretries: 0'
	# faketime moves the clock of pilab alone: the engine runs already, and its client asks the kernel directly.
	for offset in -2h +2h; do
		rm -rf out
		FAKETIME_DONT_FAKE_MONOTONIC=1 NO_FAKE_STAT=1 run -0 --separate-stderr \
			faketime -f "$offset" "$PILAB_PLAIN" run e.yaml --out out --json --no-check
		holds '.trials[0] | .verdict == "FAIL" and (.detail | test("memory"))'
	done
}

@test "no more verifiers run at once than the engine has CPUs" {
	engine_where <<-E
		$(says_of_itself '.NCPU = 1')
		if [[ \$* == run*-verifier-* ]]; then
			mkdir '$PWD/verifying' || touch '$PWD/overlapped'
			trap "rmdir '$PWD/verifying'" EXIT
			sleep 1
			real "\$@"
			exit
		fi
	E
	lab --trials 3 --jobs 3 --no-check
	holds '[.trials[].verdict] == ["PASS", "PASS", "PASS"]'
	[[ ! -e overlapped ]]
}
