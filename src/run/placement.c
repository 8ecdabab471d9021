#include "pilab/run/placement.h"

#include <stdlib.h>

#include "pilab/base/asset.h"
#include "pilab/base/dir.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"

#define GUEST_STATE JOB_RUNTIME "/state"

/* All that an agent on the host inherits. With its tools in a container it also needs to find the engine. */
static const char *const host_variables[] = { "PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TZ", NULL };
static const char *const engine_variables[] = {
	"PILAB_ENGINE",
	"DOCKER_HOST",
	"DOCKER_CONTEXT",
	"DOCKER_CONFIG",
	"DOCKER_CERT_PATH",
	"DOCKER_TLS_VERIFY",
	"CONTAINER_HOST",
	"CONTAINERS_CONF",
	"CONTAINERS_STORAGE_CONF",
	"XDG_RUNTIME_DIR",
	NULL,
};

enum isolation isolation_of(const cJSON *condition)
{
	const char *name = json_str(condition, "isolation");

	return str_equal(name, "host")    ? ISOLATION_HOST
	       : str_equal(name, "tools") ? ISOLATION_TOOLS
	                                  : ISOLATION_CONTAINER;
}

static bool check_out(struct objects *objects, const git_tree *tree, const char *dir, struct error *err)
{
	return tree_checkout(objects, tree, dir, NULL, err);
}

/* Mounts the condition's skills or extensions, and appends where the agent finds each. */
static bool place_resources(struct placement *placement, const char *kind, struct strv *paths, cJSON *path_map,
                            struct error *err)
{
	JSON_EACH(resource, json_get(placement->condition, kind)) {
		AUTO_STR char *staged =
		        job_staged(placement->job, "resource", json_str(resource, "tree"), check_out, err);
		AUTO_STR char *target = str_format("/%s/%s", kind, json_str_or(resource, "name", ""));

		if (!staged)
			return false;
		if (placement->isolation != ISOLATION_HOST)
			container_mount(&placement->container, staged, target, false);
		json_set_str(path_map, staged, target);

		const char *seen = placement->isolation == ISOLATION_CONTAINER ? target : staged;

		strv_add_owned(paths, json_str(resource, "file") ? path_join(seen, json_str(resource, "file"))
		                                                 : str_copy(seen));
	}
	return true;
}

static cJSON *new_launch(const char *cwd)
{
	cJSON *launch = cJSON_CreateObject();

	json_set_str(launch, "cwd", cwd);
	json_set_object(launch, "env");
	return launch;
}

static void plan_container(struct placement *placement)
{
	const struct job *job = placement->job;
	struct container *container = &placement->container;

	placement->container_name = str_format("%s-%s", job->name, placement->role);
	job_container(job, container, placement->container_name, placement->work);
	JSON_EACH(mount, json_get(placement->condition, "mounts"))
		container_mount(container, json_str_or(mount, "source", ""), json_str_or(mount, "target", ""),
		                str_equal(json_str(mount, "mode"), "rw"));
	json_strings(json_get(job->cell, "image.node_command"), &container->command);
	strv_add(&container->command, JOB_RUNTIME "/relay.cjs");
	placement->container_launch = new_launch(job_workdir(job));
	if (json_count(json_get(placement->condition, "allow_hosts")))
		json_set_num(placement->container_launch, "proxy_port", AGENT_PROXY_PORT);
	if (placement->isolation == ISOLATION_CONTAINER) {
		container_mount(container, placement->state, GUEST_STATE, true);
		return;
	}

	/* `docker exec` starts the tools, so the variables must be the container's own. */
	AUTO_JSON cJSON *env = cJSON_CreateObject();

	if (json_get(placement->container_launch, "proxy_port"))
		agent_proxy_env(env);
	json_merge(env, json_get(placement->condition, "env"));
	JSON_EACH(variable, env)
		container_set_env(container, variable->string, variable->valuestring);
}

static void inherit(struct strv *env, const char *const *names)
{
	for (; *names; names++)
		if (getenv(*names))
			strv_format(env, "%s=%s", *names, getenv(*names));
}

static bool plan_host(struct placement *placement, struct error *err)
{
	AUTO_STR char *tmp = path_join(placement->home, "tmp");

	placement->host_launch = new_launch(placement->work);
	inherit(&placement->host_env, host_variables);
	if (placement->isolation == ISOLATION_TOOLS)
		inherit(&placement->host_env, engine_variables);
	strv_format(&placement->host_env, "TMPDIR=%s", tmp);
	strv_add(&placement->host_env, "npm_config_update_notifier=false");
	return dir_create(tmp, err);
}

static bool attach_tools(struct placement *placement, struct agent_setup *setup, const cJSON *path_map,
                         struct error *err)
{
	AUTO_STR char *dir = path_join(placement->home, "extension");
	AUTO_STR char *paths = json_print(path_map);
	cJSON *env = json_get(placement->host_launch, "env");

	json_set_str(env, "PILAB_TOOLS_CONTAINER", placement->container_name);
	json_set_str(env, "PILAB_TOOLS_WORKDIR", job_workdir(placement->job));
	json_set_str(env, "PILAB_TOOLS_PATHS", paths);
	strv_format(&setup->extensions, "%s/attached.ts", dir);
	return assets_export("sandbox/extension/", dir, err);
}

static void free_setup(struct agent_setup *setup)
{
	strv_free(&setup->skills);
	strv_free(&setup->extensions);
}

static bool plan_agent(struct placement *placement, const char *settings_dir, struct error *err)
{
	const struct job *job = placement->job;
	bool on_host = placement->isolation != ISOLATION_CONTAINER;
	cJSON *launch = on_host ? placement->host_launch : placement->container_launch;
	AUTO_JSON cJSON *path_map = cJSON_CreateObject();
	AUTO(free_setup)
	struct agent_setup setup = {
		.model = placement->model,
		.condition = placement->condition,
		.facts = on_host ? json_get(job->json, "host") : json_get(job->cell, "image"),
		.stand_in_key = placement->stand_in_key,
		.runtime = on_host ? json_str(job->json, "runtime") : JOB_RUNTIME,
		.state = on_host ? placement->state : GUEST_STATE,
		.state_on_host = settings_dir,
		.retries = json_size(job->json, "retries") > 0,
		.uses_proxy = json_get(launch, "proxy_port") != NULL,
	};

	if (placement->isolation != ISOLATION_TOOLS)
		json_merge(json_get(launch, "env"), json_get(placement->condition, "env"));
	return place_resources(placement, "skills", &setup.skills, path_map, err) &&
	       place_resources(placement, "extensions", &setup.extensions, path_map, err) &&
	       (placement->isolation != ISOLATION_TOOLS || attach_tools(placement, &setup, path_map, err)) &&
	       agent_of(placement->condition)->prepare(&setup, launch, err);
}

bool placement_prepare(struct placement *placement, struct error *err)
{
	struct job *job = placement->job;

	placement->isolation = isolation_of(placement->condition);
	/* On the host Pi reads the AGENTS.md of every folder above its own, so it works far from the user's project. */
	if (placement->isolation == ISOLATION_CONTAINER)
		placement->home = path_join(job->scratch, placement->role);
	else
		placement->home = str_format("%s/%zu", job->lease, json_size(job->json, "serial"));
	placement->work = path_join(placement->home, "work");
	placement->state = path_join(placement->home, "state");

	AUTO_STR char *settings_dir = path_join(placement->home, "settings");
	const struct owner *owner = placement->isolation == ISOLATION_HOST ? NULL : &job->owner;

	if (!dir_create(settings_dir, err) ||
	    !(placement->template ? folder_copy(placement->template, placement->work, owner, err)
	                          : folder_create_for(placement->work, owner, err)))
		return false;
	if (placement->isolation != ISOLATION_HOST)
		plan_container(placement);
	if (placement->isolation != ISOLATION_CONTAINER && !plan_host(placement, err))
		return false;
	/* The copy gives the adapter's files the owner that the container needs. */
	return plan_agent(placement, settings_dir, err) && folder_copy(settings_dir, placement->state, owner, err);
}

bool placement_start_on_host(const struct placement *placement, struct guest *guest, struct error *err)
{
	AUTO_STR char *relay = path_join(json_str(placement->job->json, "runtime"), "relay.cjs");

	return guest_start_on_host(guest, WORDS(json_str_or(placement->job->json, "host.node", "node"), relay),
	                           strv_words(&placement->host_env), err);
}

void placement_free(struct placement *placement)
{
	if (placement->home)
		dir_remove(placement->home, NULL);
	drop_str(&placement->home);
	drop_str(&placement->work);
	drop_str(&placement->state);
	drop_str(&placement->container_name);
	container_free(&placement->container);
	drop_json(&placement->container_launch);
	drop_json(&placement->host_launch);
	strv_free(&placement->host_env);
}
