# For the bats files about providers. Load it after support/lab.
# shellcheck disable=SC2034,SC2154

# make_authority NAME...: the next `serve` also speaks TLS for these hosts, by the authority in ca.pem.
make_authority() {
	local curve=(-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2)

	mkdir -p server
	openssl req -x509 "${curve[@]}" -subj '/CN=pilab test authority' -keyout ca.key -out ca.pem 2>/dev/null
	openssl req -x509 "${curve[@]}" -subj /CN=server -CA ca.pem -CAkey ca.key -keyout server.key -out server.pem \
		-addext basicConstraints=CA:false -addext "subjectAltName=$(printf 'DNS:%s,' "$@")IP:127.0.0.1" 2>/dev/null
	cat server.key server.pem >server/tls.pem
}

# chatgpt_token SIGNATURE: of the account "real-account".
chatgpt_token() {
	echo "e30.$(printf '{"https://api.openai.com/auth":{"chatgpt_account_id":"real-account"}}' | base64 | tr -d '=\n').$1"
}

# log_in PROVIDER TOKEN: a subscription in a host Pi of the test's own. It is far from expiry, so Pi calls nobody.
log_in() {
	export PI_CODING_AGENT_DIR=$PWD/host-pi PI_OFFLINE=1 PATH=$PILAB_TEST_PI:$PATH
	[[ -d host-pi ]] || { mkdir host-pi && echo '{}' >host-pi/auth.json; }
	jq --arg provider "$1" --arg token "$2" '.[$provider] = {type: "oauth", access: $token, refresh: "none", expires: 4e12}' \
		host-pi/auth.json >host-pi/next.json
	mv host-pi/next.json host-pi/auth.json
}

# as_agent <<<SCRIPT: prints a condition whose agent is this script, which starts far quicker than Pi.
# In it, `ask [CURL ARGUMENTS]` sends one request.
as_agent() {
	jq -Rsc '"ask() { curl -sS \"$PILAB_BASE_URL/chat/completions\" -d \"{\\\"model\\\":\\\"$PILAB_MODEL\\\",\\\"stream\\\":true,\\\"messages\\\":[]}\" \"$@\"; }\n" + .
		| [{name: "default", agent: {command: .}}]' | sed 's/^/conditions: /'
}

# trial LABEL [NUMBER]: its folder.
trial() {
	echo "out/trials/quick/$1/default/${2:-1}"
}

# stored_nowhere TEXT
stored_nowhere() {
	lacks "$output$stderr" "$1"
	# In a subshell, so that $output is still pilab's for the next call.
	(run -1 grep -rlF -e "$1" out "$PILAB_CACHE")
}

# of LABEL FILTER: the filter holds of that model's first trial.
of() {
	holds "$2" "$(trial "$1")/result.json"
}

# page PATH JSON: the server answers a GET of that path with it.
page() {
	mkdir -p "server/www/$(dirname "$1")"
	echo "$2" >"server/www/$1"
}

# under FOLDER ID [KEYS]: as `served`, for a server whose pages lie under that folder.
under() {
	URL=${URL%/v1}/$1/v1 served "${@:2}"
}
