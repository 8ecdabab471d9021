#include "pilab/store/server.h"

#include <stdio.h>

#include "pilab/base/str.h"

static const char *const names[] = { NULL, "ollama", "llama.cpp", "vllm", "lmstudio" };

const char *server_name(enum server_kind kind)
{
	return names[kind];
}

struct server server_of(const cJSON *model)
{
	const cJSON *json = json_get(model, "server");
	struct server server = {
		.is_recorded = cJSON_IsObject(json),
		.context = json_size(json, "context"),
		.context_is_guess = json_true(json, "context_is_guess"),
		.self_hosted = json_true(json, "self_hosted"),
		.is_fitted = json_true(json, "fitted"),
		.hides_tools = json_true(json, "hides_tools"),
	};

	for (enum server_kind kind = SERVER_OLLAMA; kind < COUNT(names); kind++)
		if (str_equal(json_str(json, "kind"), names[kind]))
			server.kind = kind;
	snprintf(server.version, sizeof(server.version), "%s", json_str_or(json, "version", ""));
	return server;
}

cJSON *server_to_json(const struct server *server)
{
	cJSON *json = cJSON_CreateObject();

	json_set_str(json, "kind", names[server->kind]);
	json_set_str(json, "version", *server->version ? server->version : NULL);
	json_set_num(json, "context", server->context ? (double)server->context : NAN);
	json_set_bool(json, "context_is_guess", server->context_is_guess);
	json_set_bool(json, "self_hosted", server->self_hosted);
	json_set_bool(json, "fitted", server->is_fitted);
	json_set_bool(json, "hides_tools", server->hides_tools);
	return json;
}
