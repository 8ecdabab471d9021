/* Any agent that takes a prompt and a base URL. docs/agents.md lists the variables that it is given. */

#include <string.h>

#include "pilab/agent/agent.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/format/url.h"

/* Where the usual SDKs look. */
static const struct {
	const char *api, *base_url, *key, *model;
} conventions[] = {
	{ "openai-", "OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL" },
	{ "anthropic-", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_MODEL" },
};

static bool prepare(const struct agent_setup *setup, cJSON *launch, struct error *err)
{
	AUTO_URL struct url url = { 0 };
	const char *api = json_str(setup->model, "api"), *model = json_str(setup->model, "model");
	cJSON *env = json_get(launch, "env"), *argv = json_set_array(launch, "argv");

	if (!url_parse(&url, json_str_or(setup->model, "url", "")))
		return fail(err, "the model has no address");

	/* By name, so that NO_PROXY can exempt it while 127.0.0.1 still goes to the proxy. */
	AUTO_STR char *base_url = str_format("http://%s:{port}%s", setup->uses_proxy ? "localhost" : "127.0.0.1",
	                                     str_equal(url.path, "/") ? "" : url.path);
	AUTO_STR char *prompt_file = path_join(setup->state, "prompt.md");
	AUTO_STR char *skills = strv_join(&setup->skills, ":");

	for (size_t i = 0; i < COUNT(conventions); i++) {
		if (!str_starts(api, conventions[i].api))
			continue;
		json_set_str(env, conventions[i].base_url, base_url);
		json_set_str(env, conventions[i].key, setup->stand_in_key);
		json_set_str(env, conventions[i].model, model);
	}
	json_set_str(env, "PILAB_BASE_URL", base_url);
	json_set_str(env, "PILAB_API", api);
	json_set_str(env, "PILAB_API_KEY", setup->stand_in_key);
	json_set_str(env, "PILAB_MODEL", model);
	json_set_str(env, "PILAB_PROMPT_FILE", prompt_file);
	if (setup->skills.count)
		json_set_str(env, "PILAB_SKILLS", skills);
	if (setup->uses_proxy) {
		agent_proxy_env(env);
		json_set_str(env, "NO_PROXY", "localhost");
		json_set_str(env, "no_proxy", "localhost");
	}
	json_set_str(launch, "prompt_file", prompt_file);
	json_push_str(argv, "sh");
	json_push_str(argv, "-c");
	json_push_str(argv, json_str(setup->condition, "agent.command"));
	return true;
}

static char *prompt(const char *task_prompt, const cJSON *condition)
{
	const char *more = json_str(condition, "append_prompt");

	return more ? str_format("%s\n\n%s", task_prompt, more) : str_copy(task_prompt);
}

const struct agent agent_command = { .takes_base_url = true, .prepare = prepare, .prompt = prompt };
