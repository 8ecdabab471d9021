#include "pilab/run/compile_cache.h"

#include <stdio.h>

#include "pilab/agent/facts.h"
#include "pilab/base/asset.h"
#include "pilab/base/dir.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/format/digest.h"

#define SNAPSHOT "startup.blob"

/* Warming costs about as much as it saves in this many trials. */
enum {
	WORTHWHILE = 6
};

/* NULL if there can be none. */
static char *folder_for(const cJSON *facts)
{
	AUTO_STR char *parent = json_get(facts, "pi") ? path_cache("compiled", NULL) : NULL;

	if (!parent)
		return NULL;

	AUTO_STR char *command = json_print(json_get(facts, "pi"));

	/* Node keeps the code of each user, and for each set of options, apart. */
	AUTO_STR char *key = str_format("%s %u %s %s", json_str(facts, "id"), (unsigned)container_user().uid, command,
	                                asset_text("agent/warm.cjs"));
	AUTO_STR char *digest = digest_str(key);

	return path_join(parent, digest);
}

bool compile_cache_is_due(const cJSON *facts, size_t trials)
{
	AUTO_STR char *dir = folder_for(facts);

	if (!dir || path_is_dir(dir))
		return false;

	/* The count outlives the run, so that a shell loop of single trials gets a cache too. */
	AUTO_STR char *path = str_format("%s.json", dir);
	AUTO_JSON cJSON *earlier = json_read(path, NULL);
	AUTO_JSON cJSON *count = cJSON_CreateObject();

	trials += json_size(earlier, "trials");
	json_set_size(count, "trials", trials < WORTHWHILE ? trials : 0);
	json_cache(path, count);
	return trials >= WORTHWHILE;
}

static bool warm(const struct job *job, const cJSON *facts, const char *dir)
{
	AUTO_CONTAINER struct container container = { .engine = job->engine };
	AUTO_CAPTURE struct capture output = { 0 };

	container_mount(&container, dir, JOB_COMPILE_CACHE, true);
	json_strings(json_get(facts, "node_command"), &container.command);
	strv_add(&container.command, "-", JOB_COMPILE_CACHE "/" SNAPSHOT);
	json_strings(json_get(facts, "pi"), &container.command);
	return folder_create_for(dir, &job->owner, NULL) &&
	       facts_run_script(&container, json_str(facts, "id"), asset_text("agent/warm.cjs"), &output, NULL) &&
	       output.status == 0;
}

cJSON *compile_cache_warm(struct job *job)
{
	JSON_EACH(facts, json_get(job->json, "images")) {
		AUTO_STR char *dir = folder_for(facts);

		if (!dir || link_is_cancelled(job->link))
			break;

		AUTO_STR char *draft = str_format("%s.%s", dir, job->name);

		if (!warm(job, facts, draft) || rename(draft, dir) < 0)
			dir_remove(draft, NULL);
	}
	return cJSON_CreateObject();
}

/* A command of one word may be a wrapper, which takes no option of Node's. */
static void add_snapshot(cJSON *facts, const char *key)
{
	AUTO_STRV struct strv plain = { 0 };
	AUTO_STRV struct strv quick = { 0 };

	json_strings(json_get(facts, key), &plain);
	if (plain.count < 2)
		return;
	strv_add(&quick, plain.items[0], "--snapshot-blob=" JOB_COMPILE_CACHE "/" SNAPSHOT);
	strv_add_all(&quick, strv_words(&plain) + 1);
	json_set_strings(facts, key, &quick);
}

void compile_cache_apply(cJSON *job)
{
	cJSON *facts = json_get(job, "cell.image");
	AUTO_STR char *dir = folder_for(facts);

	if (!dir || !path_is_dir(dir))
		return;
	json_set_str(job, "compile_cache", dir);

	AUTO_STR char *snapshot = path_join(dir, SNAPSHOT);

	/* A task's own code runs on the image's Node as it is. */
	if (path_exists(snapshot)) {
		add_snapshot(facts, "node_command");
		add_snapshot(facts, "pi");
	}
}
