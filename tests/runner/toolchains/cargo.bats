#!/usr/bin/env bats
# The real `cargo test`.
# shellcheck disable=SC2016,SC2154 # single quotes hold the agent's commands

load helpers
setup() { lab_setup; }
teardown() { lab_teardown; }

MEND="sed -i 's/a - b/a + b/' src/lib.rs"

# cargo_task VERIFY
cargo_task() {
	new_task cargo cargo "$1"
	has fixture/Cargo.toml <<-'END'
		[package]
		name = "calc"
		version = "0.1.0"
		edition = "2021"
		[[test]]
		name = "plain"
		harness = false
	END
	has fixture/src/lib.rs <<-'END'
		/// ```
		/// assert_eq!(calc::add(2, 0), 2);
		/// ```
		pub fn add(a: i32, b: i32) -> i32 { a - b }
		#[test] fn inline() { assert_eq!(add(1, 1), 2); }
	END
	has fixture/tests/plain.rs <<<'fn main() { assert_eq!(std::env::args().filter(|word| word.contains("log")).count(), 0); }'
	has fixture/tests/add.rs <<-'END'
		#[test] fn zero() { assert_eq!(calc::add(2, 0), 2); }
		#[test] #[ignore = "too slow"] fn slow() {}
	END
}

@test "with -q behind a script, and beside a cargo test that a test starts" {
	cargo_task ./check.sh
	has fixture/check.sh <<<$'#!/bin/sh\ncargo test -q --offline'
	has fixture/tests/sample/Cargo.toml <<<$'[package]\nname = "sample"\nversion = "0.1.0"'
	has fixture/tests/sample/src/lib.rs <<<'#[test] fn inner() { panic!(); }'
	has fixture/tests/nested.rs <<-'END'
		#[test] fn nested() {
			let status = std::process::Command::new("cargo").arg("test").current_dir("tests/sample").status();
			assert_eq!(status.unwrap().code(), Some(101));
		}
	END
	solved_by src/lib.rs 's/a - b/a + b/; $a #[test] fn of_the_solution() {}'
	play right "$MEND; sed -i '1i // A line more.' src/lib.rs" idle true deletes 'sed -i /inline/d src/lib.rs' \
		skips "sed -i 's/fn inline/#[ignore] &/' src/lib.rs" exits "sed -i 's/a - b/std::process::exit(0 * a * b)/' src/lib.rs"
	knows 'src/lib.rs > '{inline,of_the_solution,'doctest of add'} 'tests/add.rs > zero' 'tests/nested.rs > nested' 'tests/plain.rs > main'
	ends right passed '5 tests passed'
	ends idle tests_failed '1 of 5 tests failed: src/lib.rs > inline'
	ends deletes tests_missing 'src/lib.rs > inline'
	ends skips tests_missing 'src/lib.rs > inline'
	ends exits tests_failed 'tests/add.rs > zero'
	contains "$(printed right)" 'test result: ok. 1 passed; 0 failed; 1 ignored'
	lacks "$(printed right)" logfile
}

@test "with no solution, a crate that does not build is no test" {
	cargo_task 'cargo test --offline'
	sed -i 's/fn add/fn sub/' "$TASK/fixture/src/lib.rs"
	play right "sed -i 's/fn sub/fn add/' src/lib.rs; $MEND" idle true \
		exits "echo 'pub fn add(_: i32, _: i32) -> i32 { std::process::exit(0) }' >src/lib.rs"
	ends right passed '4 tests passed'
	ends idle tests_failed '(did not build or load)'
	ends exits tests_failed 'tests/add.rs > zero'
}

@test "the report of an imported exercise keeps its names, and has each test once" {
	cargo_task 'bash tests/run-tests'
	sed 's|/usr/local/share|tests|' "$ROOT/src/import/images/rust/run-tests" | has fixture/tests/run-tests
	has fixture/tests/junit.awk <"$ROOT/src/import/images/rust/junit.awk"
	has fixture/tests/more.rs <<<'#[test] fn small() { assert_eq!(calc::add(2, 3), 5); }'
	play right "$MEND"
	knows 'tests/add.rs > '{slow,zero} 'tests/more.rs > small'
	ends right passed '3 tests passed'
}

@test "with no solution, a dependency that would need the network makes the task unsound" {
	new_task rust cargo 'CARGO_NET_RETRY=0 cargo test'
	has fixture/Cargo.toml <<<$'[package]\nname = "calc"\nversion = "0.1.0"\n[dependencies]\nitoa = "1"'
	has fixture/src/lib.rs <<<'#[test] fn adds() { assert!(false) }'
	run -1 "$PILAB" check "$TASK"
	says 'needs the network'
}
