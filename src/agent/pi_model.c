#include "pilab/agent/pi_model.h"

#include "pilab/base/str.h"
#include "pilab/store/server.h"

/* Pi limits an answer to what is left of the context, less this. */
#define PI_MARGIN 4096

/*
 * In a small context that margin leaves an answer a single token. So Pi is told of a larger context, which makes the
 * margin an eighth, and to keep as much more of it free.
 */
static double pretended_room(const cJSON *model)
{
	return server_of(model).is_fitted ? fmax(0, PI_MARGIN - floor(json_num(model, "context") / 8)) : 0;
}

void pi_fit_compaction(cJSON *settings, const cJSON *model)
{
	double context = json_num(model, "context");

	/* Pi keeps 16,384 tokens free and 20,000 recent ones, which a small context cannot hold. */
	if (context < 65536) {
		cJSON *compaction = json_set_object(settings, "compaction");

		json_set_num(compaction, "reserveTokens", floor(context / 4) + pretended_room(model));
		json_set_num(compaction, "keepRecentTokens", floor(context / 4));
	}
}

const char *pi_thinking(const struct agent_setup *setup)
{
	return json_str_or(setup->condition, "thinking", json_str(setup->model, "thinking"));
}

static void describe_limits(cJSON *entry, const cJSON *model)
{
	json_set_num(entry, "contextWindow", json_num(model, "context") + pretended_room(model));
	if (json_get(model, "max_tokens"))
		json_set_num(entry, "maxTokens", json_num(model, "max_tokens"));
	json_pick(entry, model, WORDS("compat"));
}

static void describe_rates(cJSON *cost, const cJSON *rates)
{
	double input = json_num(rates, "input");

	json_set_num(cost, "input", input);
	json_set_num(cost, "output", json_num(rates, "output"));
	json_set_num(cost, "cacheRead", json_num_or(rates, "cache_read", input));
	json_set_num(cost, "cacheWrite", json_num_or(rates, "cache_write", input));
}

/* llama.cpp hands these to its chat template. Not every release reads `reasoning_effort` itself. */
static void think_through_template(cJSON *compat)
{
	cJSON *values = json_set_object(compat, "chatTemplateKwargs"),
	      *effort = json_set_object(values, "reasoning_effort");

	json_set_str(compat, "thinkingFormat", "chat-template");
	json_set_str(json_set_object(values, "enable_thinking"), "$var", "thinking.enabled");
	json_set_str(effort, "$var", "thinking.effort");
	json_set_bool(effort, "omitWhenOff", true);
}

/* Left to itself, Pi sends nothing for `off`, sends "high" for the levels above it, and uses OpenAI's newest field. */
static void fit_to_server(cJSON *entry, const struct agent_setup *setup, const struct server *server)
{
	const cJSON *model = setup->model;
	/* A hosted service may refuse what a server of the user's own takes or ignores. */
	bool is_own_chat = server->self_hosted && str_equal(json_str(model, "api"), "openai-completions");
	bool has_format = json_get(model, "compat.thinkingFormat");
	cJSON *compat = json_set_object(entry, "compat");

	if (is_own_chat && (server->kind || json_get(model, "max_tokens")))
		json_set_str(compat, "maxTokensField", "max_tokens");
	if (pi_thinking(setup) && str_starts(json_str(model, "api"), "openai-")) {
		cJSON *levels = json_set_object(entry, "thinkingLevelMap");

		json_set_str(levels, "xhigh", "xhigh");
		json_set_str(levels, "max", "max");
		if (is_own_chat && !has_format)
			json_set_str(levels, "off", "none");
		if (is_own_chat && server->kind == SERVER_LLAMA_CPP && !has_format)
			think_through_template(compat);
	}
	json_merge(compat, json_get(model, "compat"));
}

static void describe_custom(cJSON *provider, const struct agent_setup *setup)
{
	const cJSON *model = setup->model;
	struct server server = server_of(model);
	cJSON *entry = json_push(json_set_array(provider, "models"), cJSON_CreateObject());

	json_set_str(provider, "baseUrl", json_str(model, "url"));
	json_set_str(provider, "api", json_str(model, "api"));
	json_set_str(provider, "apiKey", setup->stand_in_key);
	json_set_str(entry, "id", json_str(model, "model"));
	json_set_bool(entry, "reasoning", pi_thinking(setup) != NULL);
	json_set_num(entry, "maxTokens", fmin(16384, floor(json_num(model, "context") / 2)));
	describe_limits(entry, model);
	if (server.is_fitted)
		fit_to_server(entry, setup, &server);
	if (json_get(model, "price.input"))
		describe_rates(json_set_object(entry, "cost"), json_get(model, "price"));
}

/* A catalogue's model keeps its address: with another, Pi would send other requests. */
cJSON *pi_models(const struct agent_setup *setup)
{
	const char *name = json_str(setup->model, "provider");
	cJSON *file = cJSON_CreateObject(),
	      *provider = json_set_object(json_set_object(file, "providers"), name ? name : PI_CUSTOM_PROVIDER);

	if (name)
		describe_limits(
		        json_set_object(json_set_object(provider, "modelOverrides"), json_str(setup->model, "model")),
		        setup->model);
	else
		describe_custom(provider, setup);
	return file;
}
