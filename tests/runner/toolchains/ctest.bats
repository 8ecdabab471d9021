#!/usr/bin/env bats
# The real CTest.
# shellcheck disable=SC2016,SC2154 # single quotes hold the agent's commands

load helpers
setup() { lab_setup; }
teardown() { lab_teardown; }

MEND="sed -i 's/a - b/a + b/' calc.cc"

# ctest_task VERIFY: it has one program that is its own test, and one of GoogleTest's.
ctest_task() {
	new_task ctest ctest "$1"
	has fixture/calc.cc <<<$'#include <cstdlib>\nint add(int a, int b) { return a - b; }'
	has fixture/tests/plain.cc <<<$'int add(int, int);\nint main() { return add(2, 0) != 2; }'
	has fixture/tests/unit.cc <<<$'#include <gtest/gtest.h>\nint add(int, int);\nTEST(Add, Small) { EXPECT_EQ(add(2, 3), 5); }'
	has fixture/CMakeLists.txt <<-'END'
		cmake_minimum_required(VERSION 3.20)
		project(calc CXX)
		enable_testing()
		add_executable(plain tests/plain.cc calc.cc)
		add_executable(unit tests/unit.cc calc.cc)
		target_link_libraries(unit gtest_main gtest)
		add_test(NAME "plain one" COMMAND plain)
		set_tests_properties("plain one" PROPERTIES SKIP_RETURN_CODE 77)
	END
}

@test "behind make test, and beside a ctest that a test starts" {
	ctest_task 'cmake -B build && make -C build all test'
	cat >>"$TASK/fixture/CMakeLists.txt" <<-'END'
		add_test(NAME unit COMMAND unit)
		file(WRITE ${CMAKE_BINARY_DIR}/sample/CTestTestfile.cmake "add_test(inner false)")
		add_test(NAME nested COMMAND ${CMAKE_CTEST_COMMAND} --test-dir sample)
		set_tests_properties(nested PROPERTIES WILL_FAIL ON)
	END
	solved_by calc.cc 's/a - b/a + b/'
	play right "$MEND" idle true deletes 'sed -i /add_test/d CMakeLists.txt' \
		skips "sed -i 's/return a - b/if (!b) std::exit(77); return a + b/' calc.cc" \
		exits "echo 'static int early = (std::exit(0), 0);' >>calc.cc" exits-later "sed -i 's/return/std::exit(0); &/' calc.cc"
	knows nested 'plain one' 'unit > Add.Small'
	ends right passed '3 tests passed'
	ends idle tests_failed '1 of 3 tests failed: unit > Add.Small'
	ends deletes tests_failed
	ends skips tests_missing 'plain one'
	ends exits tests_missing 'unit > Add.Small'
	ends exits-later tests_failed 'unit > Add.Small'
	contains "$(printed right)" '100% tests passed'
}

@test "with no solution, a program that is not built is no test, and each run of ctest counts" {
	ctest_task 'cmake -B /tmp/b; make -k -C /tmp/b; cd /tmp/b; ctest -R plain; ctest -E plain'
	printf 'include(GoogleTest)\ngtest_discover_tests(unit)\n' >>"$TASK/fixture/CMakeLists.txt"
	sed -i 's/int add/int sub/' "$TASK/fixture/calc.cc"
	play right "sed -i s/sub/add/ calc.cc; $MEND" idle true
	knows 'plain one'
	ends right passed '2 tests passed'
	ends idle tests_failed 'plain one, unit_NOT_BUILT'
}

@test "a task's own report keeps its names, and has each test once" {
	ctest_task 'cmake -B build && make -C build plain && ctest --test-dir build --output-junit "$PILAB_REPORT"'
	sed -i 's/a - b/b/' "$TASK/fixture/calc.cc"
	play right "sed -i 's/return b/return a + b/' calc.cc"
	knows 'plain one > plain one'
	ends right passed '1 test passed'
}
