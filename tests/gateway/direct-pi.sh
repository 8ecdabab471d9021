#!/bin/sh
# Usage: direct-pi.sh PROMPT PROVIDER/ID...
#
# Runs in a container with no network, with the test server's folder at /server: Pi as it is without pilab, talking
# TLS to the providers' real names. The test server is its proxy, and answers for all of them.
set -eu
prompt=$1
shift
PORT=8080 node /support/model-server.mjs /server &
until [ -s /server/port ]; do sleep 0.1; done
export HTTPS_PROXY=http://127.0.0.1:8080 NODE_EXTRA_CA_CERTS=/server/ca.pem PI_CODING_AGENT_DIR=/server
for model; do
	printf %s "$prompt" | pi --print --mode json --provider "${model%%/*}" --model "${model#*/}" >/dev/null
done
