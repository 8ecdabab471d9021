#include "pilab/gateway/api.h"

#include "pilab/base/str.h"

static double count(const cJSON *object, const char *key)
{
	return (double)json_size(object, key);
}

/* What no single request can cost is taken as not told, so that sums stay finite and nothing is credited. */
static double charge(const cJSON *object, const char *key, double fallback)
{
	double dollars = json_num(object, key);

	return dollars >= 0 && dollars < 1e6 ? dollars : fallback;
}

static bool has_text(const cJSON *object, const char *key)
{
	return *json_str_or(object, key, "") != '\0';
}

char *api_error_text(const cJSON *body)
{
	const cJSON *whole = cJSON_IsArray(body) ? json_first(body) : body;
	const cJSON *error = cJSON_IsObject(json_get(whole, "error")) ? json_get(whole, "error") : whole;
	AUTO_BUF struct buf text = { 0 };

	for (const char *const *key = WORDS("message", "error", "detail", "errorMessage"); *key && !text.size; key++)
		buf_add_str(&text, json_str_or(error, *key, ""));
	if (!text.size)
		return json_print(body);
	for (const char *const *key = WORDS("code", "type", "status", "details.error_code", "metadata.raw"); *key;
	     key++)
		if (has_text(error, *key) && !str_equal(json_str(error, *key), "error"))
			buf_format(&text, " (%s)", json_str(error, *key));
	return buf_take(&text);
}

static void note_error(struct reading *reading, const cJSON *body)
{
	if (!reading->error)
		reading->error = api_error_text(body);
}

static void note_any_error(struct reading *reading, const cJSON *event)
{
	const cJSON *error = json_get(event, "error");

	if (json_first(error) || has_text(event, "error") || str_equal(json_str(event, "type"), "error") ||
	    str_equal(json_str(event, "object"), "error"))
		note_error(reading, event);
}

/* For the APIs whose count of the prompt includes its cached tokens. */
static void set_usage(struct usage *usage, double prompt, double read, double written, double output)
{
	/* Some servers fill in zeros for what they do not count. */
	if (prompt + output > 0)
		*usage = (struct usage){ .known = true,
			                 .input = fmax(0, prompt - read - written),
			                 .cache_read = read,
			                 .cache_write = written,
			                 .output = output };
}

static void read_bill(struct usage *usage, const cJSON *told)
{
	const cJSON *details = json_get(told, "cost_details");
	double in_parts = charge(details, "upstream_inference_prompt_cost", 0) +
	                  charge(details, "upstream_inference_completions_cost", 0);

	usage->billed = charge(told, "cost", usage->billed);
	/* With the user's own upstream key, OpenRouter's `cost` is only its fee. */
	if (json_true(told, "is_byok"))
		usage->billed = charge(told, "cost", 0) + charge(details, "upstream_inference_cost", in_parts);
}

static void read_chat_usage(struct reading *reading, const cJSON *usage)
{
	double cached = 0;

	for (const char *const *key = WORDS("prompt_tokens_details.cached_tokens", "prompt_cache_hit_tokens",
	                                    "cached_tokens", "prompt_token_details.cached_tokens", "num_cached_tokens");
	     *key && cached == 0; key++)
		cached = count(usage, *key);
	set_usage(&reading->usage, count(usage, "prompt_tokens"), cached,
	          count(usage, "prompt_tokens_details.cache_write_tokens"), count(usage, "completion_tokens"));
	read_bill(&reading->usage, usage);
}

static void read_completions(struct reading *reading, const cJSON *event)
{
	note_any_error(reading, event);
	JSON_EACH(choice, json_get(event, "choices")) {
		const cJSON *delta =
		        json_get(choice, "delta") ? json_get(choice, "delta") : json_get(choice, "message");

		JSON_EACH(part, delta)
			reading->has_content |= !str_equal(part->string, "role") &&
			                        (json_first(part) || (cJSON_IsString(part) && *part->valuestring));
		note_any_error(reading, choice);
		if (!reading->error && str_in(json_str(choice, "finish_reason"),
		                              WORDS("error", "network_error", "insufficient_system_resource",
		                                    "model_context_window_exceeded")))
			reading->error = str_format("it ended with '%s'", json_str(choice, "finish_reason"));
		reading->finished |= has_text(choice, "finish_reason");
		read_chat_usage(reading, json_get(choice, "usage"));
	}
	read_chat_usage(reading, json_get(event, "usage"));
}

static void read_responses(struct reading *reading, const cJSON *event)
{
	const char *type = json_str(event, "type");
	const cJSON *response = type ? json_get(event, "response") : event;
	const cJSON *usage = json_get(response, "usage");

	note_any_error(reading, event);
	note_any_error(reading, response);
	if (!reading->error &&
	    (str_equal(type, "response.failed") || str_equal(json_str(response, "status"), "failed")))
		reading->error = str_copy("the response failed");
	reading->has_content |= str_ends(type, ".delta") || str_equal(type, "response.output_item.done") || !type;
	if (type ? str_in(type, WORDS("response.completed", "response.incomplete", "response.done"))
	         : cJSON_IsArray(json_get(event, "output")))
		reading->finished = reading->closed = true;
	if (has_text(response, "service_tier"))
		str_set(&reading->service_tier, str_copy(json_str(response, "service_tier")));
	set_usage(&reading->usage, count(usage, "input_tokens"), count(usage, "input_tokens_details.cached_tokens"),
	          count(usage, "input_tokens_details.cache_write_tokens"), count(usage, "output_tokens"));
}

static void update(double *figure, const cJSON *usage, const char *key)
{
	if (json_num(usage, key) >= 0)
		*figure = count(usage, key);
}

static void read_anthropic(struct reading *reading, const cJSON *event)
{
	const char *type = json_str(event, "type");
	const cJSON *told = json_get(event, str_equal(type, "message_start") ? "message.usage" : "usage");
	struct usage *usage = &reading->usage;

	note_any_error(reading, event);
	reading->has_content |= str_in(type, WORDS("content_block_delta", "content_block_stop", "message"));
	if (str_in(type, WORDS("message_stop", "message")))
		reading->finished = reading->closed = true;
	if (str_in(type, WORDS("message_start", "message")))
		str_set(&reading->model, str_copy(json_str_or(event, "message.model", json_str(event, "model"))));
	if (!reading->error && str_equal(json_str(event, "delta.stop_reason"), "model_context_window_exceeded"))
		reading->error = str_copy("it ended with 'model_context_window_exceeded'");
	update(&usage->input, told, "input_tokens");
	update(&usage->output, told, "output_tokens");
	update(&usage->cache_read, told, "cache_read_input_tokens");
	update(&usage->cache_write, told, "cache_creation_input_tokens");
	update(&usage->cache_write_1h, told, "cache_creation.ephemeral_1h_input_tokens");
	read_bill(usage, told);
	usage->known = usage_prompt(usage) + usage->output > 0;
}

static void read_google(struct reading *reading, const cJSON *event)
{
	const cJSON *usage = json_get(event, "usageMetadata");

	note_any_error(reading, event);
	if (!reading->error && has_text(event, "promptFeedback.blockReason"))
		reading->error =
		        str_format("the prompt was blocked (%s)", json_str(event, "promptFeedback.blockReason"));
	JSON_EACH(candidate, json_get(event, "candidates")) {
		reading->has_content |= json_first(json_get(candidate, "content.parts")) != NULL;
		reading->finished |= has_text(candidate, "finishReason");
	}
	set_usage(&reading->usage, count(usage, "promptTokenCount"), count(usage, "cachedContentTokenCount"), 0,
	          count(usage, "candidatesTokenCount") + count(usage, "thoughtsTokenCount"));
}

static void read_pi_messages(struct reading *reading, const cJSON *event)
{
	const cJSON *usage = json_get(event, "usage");
	double read = count(usage, "cacheRead"), written = count(usage, "cacheWrite");

	note_any_error(reading, event);
	reading->has_content |= str_ends(json_str(event, "type"), "_delta");
	if (str_equal(json_str(event, "type"), "done"))
		reading->finished = reading->closed = true;
	set_usage(&reading->usage, count(usage, "input") + read + written, read, written, count(usage, "output"));
	reading->usage.billed = json_num_or(usage, "cost.total", reading->usage.billed);
}

static const struct api apis[] = {
	{ "openai-completions", "/chat/completions", "authorization", read_completions },
	{ "mistral-conversations", "/v1/chat/completions", "authorization", read_completions },
	{ "openai-responses", "/responses", "authorization", read_responses },
	{ "azure-openai-responses", "/responses", "api-key", read_responses },
	{ "openai-codex-responses", "/codex/responses", "authorization", read_responses },
	{ "anthropic-messages", "/v1/messages", "x-api-key", read_anthropic },
	{ "google-generative-ai", NULL, "x-goog-api-key", read_google },
	{ "google-vertex", NULL, "x-goog-api-key", read_google },
	{ "pi-messages", "/messages", "authorization", read_pi_messages },
};

const struct api *api_find(const char *name)
{
	for (size_t i = 0; i < COUNT(apis); i++)
		if (str_equal(apis[i].name, name))
			return &apis[i];
	return NULL;
}
