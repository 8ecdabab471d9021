#include "pilab/agent/agent.h"

#include "pilab/base/str.h"

const struct agent *agent_of(const cJSON *condition)
{
	return json_str(condition, "agent.command") ? &agent_command : &agent_pi;
}

void agent_proxy_env(cJSON *env)
{
	AUTO_STR char *proxy = str_format("http://127.0.0.1:%d", AGENT_PROXY_PORT);

	for (const char *const *name = WORDS("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"); *name; name++)
		json_set_str(env, *name, proxy);
}
