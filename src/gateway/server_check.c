#include "pilab/gateway/server_check.h"

#include <event2/keyvalq_struct.h>
#include <string.h>

#include "pilab/base/interrupt.h"
#include "pilab/base/str.h"
#include "pilab/base/utf8.h"
#include "pilab/gateway/fault.h"
#include "pilab/gateway/headers.h"
#include "pilab/gateway/route.h"
#include "pilab/gateway/scrub.h"
#include "pilab/gateway/transfers.h"

struct reply {
	long status;
	cJSON *body;
	char error[CURL_ERROR_SIZE];
};

static void reply_free(struct reply *reply)
{
	drop_json(&reply->body);
}

static size_t collect(char *data, size_t size, size_t count, void *text)
{
	buf_add(text, data, size * count);
	return ((struct buf *)text)->size < 16 * MIB && !interrupt_signal() ? size * count : 0;
}

static void get(struct reply *reply, const char *url, const struct route *route, const char *key)
{
	AUTO_BUF struct buf raw = { 0 };
	AUTO_STRV struct strv headers = { 0 };
	struct curl_slist *list = NULL;
	CURL *handle = transfer_handle_for(url);

	headers_outward(&(struct evkeyvalq){ 0 }, route, key, &headers);
	if (str_starts(route->api->name, "anthropic"))
		strv_add(&headers, "anthropic-version: 2023-06-01");
	STRV_EACH(header, &headers)
		list = curl_slist_append(list, header);
	curl_easy_setopt(handle, CURLOPT_HTTPHEADER, list);
	curl_easy_setopt(handle, CURLOPT_TIMEOUT, 15L);
	curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, collect);
	curl_easy_setopt(handle, CURLOPT_WRITEDATA, &raw);
	curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, reply->error);
	curl_easy_perform(handle);
	curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &reply->status);
	curl_easy_cleanup(handle);
	curl_slist_free_all(list);

	AUTO_STR char *text = scrubber_clean(buf_str(&raw), scrubber_is_placeholder(key) ? NULL : key);

	reply->body = json_parse(text, strlen(text));
}

/* A page beside the API, as llama.cpp and Ollama have them. */
static void get_own_page(struct reply *reply, const char *page, const struct route *route, const char *key)
{
	int root = (int)strlen(route->base_url) - (str_ends(route->base_url, "/v1") ? 3 : 0);
	AUTO_STR char *url = str_format("%.*s%s", root, route->base_url, page);

	get(reply, url, route, key);
}

/* Each kind of local server tells its context in a place of its own. */
static size_t context_of(const cJSON *listed, const cJSON *properties, const struct route *route, const char *key)
{
	AUTO(reply_free) struct reply ollama = { 0 };

	if (json_size(properties, "default_generation_settings.n_ctx"))
		return json_size(properties, "default_generation_settings.n_ctx");
	for (const char *const *name = WORDS("max_model_len", "loaded_context_length", "meta.n_ctx", "context_length");
	     *name; name++)
		if (json_size(listed, *name))
			return json_size(listed, *name);
	get_own_page(&ollama, "/api/ps", route, key);
	return json_size(json_find(json_get(ollama.body, "models"), "name", route->model), "context_length");
}

static char *doubt_about(const cJSON *model, const cJSON *list, const cJSON *properties, const struct route *route,
                         const char *key)
{
	AUTO_STRV struct strv ids = { 0 };
	AUTO_STR char *latest = str_format("%s:latest", route->model);
	const cJSON *listed = json_find(list, "id", route->model);
	size_t context = context_of(listed                  ? listed
	                            : json_count(list) == 1 ? json_first(list)
	                                                    : NULL,
	                            properties, route, key);

	JSON_EACH(entry, list)
		strv_add(&ids, json_str_or(entry, "id", "?"));

	AUTO_STR char *names = strv_summary(&ids, 5);

	if (context && context < json_size(model, "context"))
		return str_format(
		        "the server has a context of %zu tokens, but the experiment assumes %zu; raise the server's, or set 'context: %zu'",
		        context, json_size(model, "context"), context);
	return ids.count && !listed && !strv_has(&ids, latest)
	               ? str_format("the server does not list '%s', only %s", route->model, names)
	               : NULL;
}

static struct server_check answering(const struct route *route, char *warning)
{
	return (struct server_check){ true, str_format("%s answers", route->base_url), warning };
}

static struct server_check refusing(const struct reply *reply, const struct route *route, const char *key)
{
	AUTO_STR char *message = reply->body ? api_error_text(reply->body) : str_copy("");
	AUTO_STR char *line = utf8_line(message, 200);
	int status = (int)reply->status;
	/* Not every server has the list, and neither a subscription's token nor a restricted key is good for it. */
	bool tells_of_key = status != 404 && status != 403 && !strcasestr(line, "scope") &&
	                    !(key && (strstr(key, "sk-ant-oat") || strchr(key, '.')));

	if (tells_of_key && fault_classify(status, line, false) == FAULT_LASTING)
		return (struct server_check){ false,
			                      str_format("%s answered %d%s%s; %s", route->base_url, status,
			                                 *line ? ": " : "", line, fault_cure(status, line)),
			                      NULL };
	return answering(
	        route,
	        str_format("it answered %d when asked for its models, so the key and the id are untested", status));
}

static struct server_check ask(const cJSON *model, const struct route *route, const char *key)
{
	AUTO(reply_free) struct reply list = { 0 };
	AUTO(reply_free) struct reply more = { 0 };
	AUTO_STR char *url =
	        str_format("%s%s/models", route->base_url, str_starts(route->api->path, "/v1/") ? "/v1" : "");
	const char *provider = json_str(model, "provider");
	/* These have no list of models that would test a key. */
	bool is_untestable =
	        str_in(provider, WORDS("cloudflare-ai-gateway", "github-copilot", "google-vertex", "openai-codex"));

	get(&list, url, route, is_untestable ? NULL : key);
	if (!list.status)
		return (struct server_check){
			false,
			str_format("cannot reach %s (%s); start it, or check base_url and the network", route->base_url,
			           list.error),
			NULL
		};
	if (is_untestable)
		return answering(route, str_copy("only a real request can test this provider's key"));
	if (list.status >= 300)
		return refusing(&list, route, key);
	if (provider) {
		get(&more, url, route, NULL);
		return answering(route, more.status == 200
		                                ? str_copy("it lists its models to anyone, so the key is untested")
		                                : NULL);
	}
	/* llama.cpp lists its models to anyone too, but keeps this page for its key. */
	get_own_page(&more, "/props", route, key);
	if (more.status == 401 && json_find(json_get(list.body, "data"), "owned_by", "llamacpp"))
		return refusing(&more, route, key);
	return answering(route, doubt_about(model, json_get(list.body, "data"), more.body, route, key));
}

struct server_check server_check(const cJSON *model, const char *key)
{
	AUTO(route_free) struct route route = { 0 };
	AUTO_ERROR struct error err = { 0 };

	if (!route_init(&route, model, false, &err))
		return (struct server_check){ false, str_copy(err.message), NULL };
	curl_global_init(CURL_GLOBAL_DEFAULT);

	struct server_check check = ask(model, &route, key);

	curl_global_cleanup();
	return check;
}

void server_check_free(struct server_check *check)
{
	drop_str(&check->finding);
	drop_str(&check->warning);
}
