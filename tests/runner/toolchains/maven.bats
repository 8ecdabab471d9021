#!/usr/bin/env bats
# The real Maven, offline, with the plug-ins that Debian has.
# shellcheck disable=SC2016,SC2154 # single quotes hold the agent's commands

load helpers
load java
setup() { lab_setup; }
teardown() { lab_teardown; }

# pom FOLDER
pom() {
	has "$1/pom.xml" <<-'END'
		<project><modelVersion>4.0.0</modelVersion><groupId>calc</groupId><artifactId>calc</artifactId><version>1</version>
		<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
		<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
		<build><plugins>
		<plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.0</version></plugin>
		<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.10.1</version></plugin>
		<plugin><artifactId>maven-surefire-plugin</artifactId><version>2.22.3</version></plugin>
		</plugins></build></project>
	END
}

OPTIONS='-B -o -Dmaven.repo.local=/usr/share/maven-repo'
QUICK='MAVEN_OPTS=-XX:TieredStopAtLevel=1'

@test "behind a wrapper, with no solution, and beside a Maven that a test starts" {
	new_task maven java "$QUICK ./mvnw $OPTIONS test"
	has fixture/mvnw <<<$'#!/bin/sh\n. ~/.mavenrc\nexec /usr/share/maven/bin/mvn "$@"'
	pom fixture
	pom fixture/sample
	java_sources "mvn $OPTIONS test"
	add_fragile_class
	play right "$MEND" idle true
	knows 'CalcTest > '{small,zero} 'NestedTest > nested'
	ends right passed '4 tests passed'
	ends idle tests_failed 'CalcTest > small'
	contains "$(printed right)" 'BUILD SUCCESS'
}

@test "no PASS for deleting or skipping tests, for an early exit, or for a report that the agent left" {
	new_task maven java "$QUICK mvn -q $OPTIONS test -DforkCount=0"
	sets '{ignore: []}'
	pom fixture
	java_sources
	solved_by "$SOURCE" 's/a - b/a + b/'
	play deletes 'rm -r src/test' skips "$SKIP" exits "$EXIT; mkdir -p target/surefire-reports
		printf '<testsuite>%s</testsuite>' '<testcase classname=\"CalcTest\" name=\"zero\"/><testcase classname=\"CalcTest\" name=\"small\"/>' \
		>target/surefire-reports/TEST-Left.xml"
	ends deletes tests_failed 'CalcTest > small'
	ends skips tests_missing 'CalcTest > small'
	ends exits tests_missing 'CalcTest > small'
}
