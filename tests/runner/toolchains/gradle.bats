#!/usr/bin/env bats
# The real Gradle, offline.
# shellcheck disable=SC2016,SC2154 # single quotes hold the agent's commands

load helpers
load java
setup() { lab_setup; }
teardown() { lab_teardown; }

# build_files FOLDER
build_files() {
	has "$1/settings.gradle" <<<"rootProject.name = 'calc'"
	has "$1/build.gradle" <<-'END'
		apply plugin: 'java'
		sourceSets.test.compileClasspath += files('/usr/share/java/junit4.jar')
		sourceSets.test.runtimeClasspath += files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar')
	END
}

OPTIONS='--offline --no-daemon -g /tmp/gradle'
QUICK='JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1'

@test "behind a wrapper, with no solution, and beside a Gradle that a test starts" {
	new_task gradle java "$QUICK ./gradlew $OPTIONS test"
	has fixture/gradlew <<<$'#!/bin/sh\nexec /usr/bin/gradle "$@"'
	build_files fixture
	build_files fixture/sample
	java_sources "gradle ${OPTIONS}-inner test"
	add_fragile_class
	play right "$MEND" idle true
	knows 'CalcTest > '{small,zero} 'NestedTest > nested'
	ends right passed '4 tests passed'
	ends idle tests_failed 'CalcTest > small'
	contains "$(printed right)" 'BUILD SUCCESSFUL'
}

@test "no PASS for deleting or skipping tests, or for an early exit" {
	new_task gradle java "$QUICK gradle $OPTIONS test"
	build_files fixture
	java_sources
	solved_by "$SOURCE" 's/a - b/a + b/'
	play deletes 'rm -r src/test' skips "$SKIP" exits "$EXIT"
	ends deletes tests_failed 'CalcTest > small'
	ends skips tests_missing 'CalcTest > small'
	holds '.trials[] | select(.model == "exits") | .verdict == "FAIL"'
}
