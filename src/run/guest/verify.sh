#!/bin/sh
# Runs a task's verify command ($1) so that the usual test runners leave a report in /pilab/report.

# The end of standard input means that pilab is gone.
exec 3<&0 </dev/null 2>&1
{ read -r _ <&3; kill -9 -1; } >/dev/null 2>&1 &
exec 3<&-

export PILAB_REPORTS=/pilab/report PILAB_REPORT=/pilab/report/report.xml
for ask in /pilab/runners/*/ask.sh; do
	# shellcheck source=/dev/null
	. "$ask"
done
# A report that the command asks pytest to write elsewhere ($2) must be this run's, not one that the agent left.
[ -z "${2-}" ] || rm -rf -- "$2"

# The first byte tells pilab that the container is up, and starts the clock.
printf .
sh -c "$1"
status=$?
[ ! -f "${2-}" ] || cat -- "$2" >/pilab/report/own.xml
exit $status
