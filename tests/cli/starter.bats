#!/usr/bin/env bats
# The tasks in fixtures/, and the experiments in configs/ that use them.

load ../support/lab
setup() { lab_setup; }
teardown() { lab_teardown; }

# near_miss TASK SLIP TESTS: a script that writes the task's solution, makes one slip, and runs the tests that it sees.
near_miss() {
	local solution
	solution=$(tar -czf - -C "$ROOT/fixtures/$1/solution" . | base64 -w 0)
	echo "\"$1\": $(steps "echo $solution | base64 -d | tar -xzm --no-same-owner --no-overwrite-dir && $2 && $3 && echo looks-\$((1 + 1))-good")"
}

# fails_by TASK NAME: the near miss passed what it could see, and failed the hidden test NAME.
fails_by() {
	grep -q looks-2-good "out/trials/$1/nearly/default/1/agent.log"
	holds ".verdict == \"FAIL\" and any(.tests.failed[]; contains(\"$2\"))" "out/trials/$1/nearly/default/1/result.json"
}

@test "every task is sound, and each tested one knows its tests by name" {
	run -0 --separate-stderr "$PILAB" check "$ROOT/configs/prompt-ab.yaml" --json
	holds '(.tasks | length == 6 and all(.ok))
		and [.tasks[] | select(.detail | test("passes with its solution; [0-9]+ tests known by name") | not).name] == ["retry-docs"]'
}

@test "a near miss passes the visible tests and fails each tested task" {
	cat >e.yaml <<-END
		tasks: ['$ROOT/fixtures/*']
		jobs: 2
		models:
		  - label: nearly
		    script:
		      tasks:
		        $(near_miss slugify "sed -i 's/NFD/NFC/' src/slugify.js" 'npm test')
		        $(near_miss bookings-api "sed -i 's/start = max(start, \(.*\))/start = \1/' bookings/store.py" 'sh check.sh')
		        $(near_miss shipping-refactor "sed -i 's/cents <= best/cents < best/' src/quote.js" 'npm test')
		        $(near_miss event-export "sed -i '/^      failures = 0/d' src/export.js" 'npm test')
		        $(near_miss lru-cache "sed -i 's/size = 1;/size = 0;/' src/lru.c" 'python3 -m pytest -q tests')
		        $(near_miss retry-docs true "python3 -c 'import retry'")
	END
	lab -3
	fails_by slugify 'drops accents'
	fails_by bookings-api test_a_booking_inside_another
	fails_by shipping-refactor 'a tie goes to the same carrier'
	fails_by event-export 'only failures in a row count'
	fails_by lru-cache is_empty_after_its_last_entry_goes
	holds '[.trials[] | select(.verdict != "FAIL") | [.task, .verdict]] == [["retry-docs", "PENDING"]]'
}

@test "the example experiments plan their trials" {
	for name in local-vs-cloud prompt-ab pi-vs-qwen-code; do
		ANTHROPIC_API_KEY=$KEY run -0 "$PILAB" run "$ROOT/configs/$name.yaml" --dry-run
		contains "$output" event-export
	done
}
