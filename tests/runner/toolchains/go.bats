#!/usr/bin/env bats
# The real `go test`.
# shellcheck disable=SC2016,SC2154 # single quotes hold the agent's commands

load helpers
setup() { lab_setup; }
teardown() { lab_teardown; }

MEND="sed -i 's/a - b/a + b/' calc.go"

# go_task VERIFY
go_task() {
	new_task go go "$1"
	has fixture/go.mod <<<$'module calc\ngo 1.19'
	has fixture/calc.go <<<$'package calc\n\nvar Skip = false\n\nfunc Add(a, b int) int { return a - b }'
	has fixture/other/other_test.go <<<$'package other\nimport "testing"\nfunc TestOther(t *testing.T) {}'
	has fixture/empty/empty.go <<<'package empty'
	has fixture/calc_test.go <<-'END'
		package calc
		import "testing"
		func TestAdd(t *testing.T) {
			if Skip { t.Skip() }
			t.Run("zero", func(t *testing.T) { t.Log("fine"); if Add(2, 0) != 2 { t.Fail() } })
			t.Run("small", func(t *testing.T) { if Add(2, 3) != 5 { t.Error("not five") } })
		}
	END
}

@test "behind make, with its own output, and beside a go test that a test starts" {
	go_task 'make test'
	has fixture/Makefile <<<$'test:\n\tgo test -vet=off ./...'
	has fixture/testdata/sample_test.go <<<$'package sample\nimport "testing"\nfunc TestInner(t *testing.T) { t.Fail() }'
	has fixture/nested_test.go <<-'END'
		package calc
		import ("os/exec"; "testing")
		func TestNested(t *testing.T) {
			if exec.Command("sh", "-c", "go test -vet=off ./testdata").Run() == nil { t.Fail() }
		}
	END
	solved_by calc.go 's/a - b/a + b/'
	play right "$MEND" idle true deletes 'rm calc_test.go' skips 'sed -i s/false/true/ calc.go' \
		prints "sed -i 's/return a - b/print(a); return a + b/' calc.go" \
		exits 'printf "package calc\nimport \"os\"\nfunc init() { os.Exit(0) }" >early.go' \
		exits-later "sed -i 's/^var/import \"syscall\"\nvar/; s/return/if b > 0 { syscall.Exit(0) }; return/' calc.go"
	knows 'calc > TestAdd > small' 'calc > TestAdd > zero' 'calc > TestNested' 'calc/other > TestOther'
	ends right passed '4 tests passed'
	ends prints passed
	ends idle tests_failed 'failed: calc > TestAdd > small'
	ends deletes tests_failed
	ends skips tests_missing
	ends exits tests_missing
	ends exits-later tests_failed
	contains "$(printed idle)" $'--- FAIL: TestAdd/small'
	contains "$(printed idle)" 'not five'
	lacks "$(printed idle)" fine
	[[ $(printed right | cut -f 1 | sort | xargs) == '? go test -vet=off ./... ok ok' ]]
}

@test "with no solution, a package that does not build is no test, and hides no early exit" {
	go_task 'go test -vet=off -v ./...'
	sed -i s/Add/Sub/ "$TASK/fixture/calc.go"
	has fixture/other/red_test.go <<<$'package other\nimport "testing"\nfunc TestRed(t *testing.T) { t.Fail() }'
	sets '{excluded_tests: ["calc/other > TestRed"]}'
	play right "sed -i s/Sub/Add/ calc.go; $MEND" idle true \
		exits 'sed -i s/Sub/Add/ calc.go; printf "package calc\nimport \"os\"\nfunc init() { os.Exit(0) }" >early.go'
	knows 'calc/other > TestOther'
	ends right passed
	ends idle tests_failed 'calc > (did not build or load)'
	ends exits tests_missing 'calc > (ended before its tests did)'
	contains "$(printed right)" '=== RUN   TestAdd/zero'
}

@test "a task's own report keeps its names, and has each test once" {
	go_task 'gotestsum --junitfile "$PILAB_REPORT" -- -vet=off ./...'
	sed -i s/Add/Sub/ "$TASK/fixture/calc.go"
	play right "sed -i s/Sub/Add/ calc.go; $MEND" wrong 'sed -i s/Sub/Add/ calc.go'
	ends right passed '4 tests passed'
	ends wrong tests_failed '2 of 4 tests failed: calc > TestAdd, calc > TestAdd/small'
}

@test "with no solution, a dependency that would need the network makes the task unsound" {
	go_task 'GOFLAGS=-mod=mod go test -vet=off .'
	echo 'require example.com/absent v1.0.0' >>"$TASK/fixture/go.mod"
	has fixture/needs.go <<<$'package calc\nimport _ "example.com/absent"'
	run -1 "$PILAB" check "$TASK"
	says 'needs the network'
}
