#!/bin/sh
# Runs a task's verify command ($1) so that the usual test runners leave a JUnit report in /pilab/report.

# The end of standard input means that pilab is gone.
exec 3<&0 </dev/null 2>&1
{ read -r _ <&3; kill -9 -1; } >/dev/null 2>&1 &
exec 3<&-

export PILAB_REPORT=/pilab/report/report.xml
export PYTEST_ADDOPTS="--junitxml=/pilab/report/pytest.xml ${PYTEST_ADDOPTS-}"
if PILAB_NODE=$(command -v node); then
	export PILAB_NODE PATH="/pilab/bin:$PATH"
fi
# A report that the command asks pytest to write elsewhere ($2) must be this run's, not one that the agent left.
[ -z "${2-}" ] || rm -rf -- "$2"

# The first byte tells pilab that the container is up, and starts the clock.
printf .
sh -c "$1"
status=$?
[ ! -f "${2-}" ] || cat -- "$2" >/pilab/report/own.xml
exit $status
