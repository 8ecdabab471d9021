#include "pilab/run/compile_cache.h"

#include <stdio.h>

#include "pilab/agent/facts.h"
#include "pilab/base/asset.h"
#include "pilab/base/dir.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/format/digest.h"
#include "pilab/run/job.h"

static bool warm(const cJSON *facts, const char *dir)
{
	struct container_user user = container_user();
	AUTO_CONTAINER struct container container = { 0 };
	AUTO_CAPTURE struct capture output = { 0 };

	container_mount(&container, dir, JOB_COMPILE_CACHE, true);
	container_set_env(&container, "NODE_COMPILE_CACHE", JOB_COMPILE_CACHE);
	strv_add(&container.command, json_str_or(facts, "node", "node"), "-");
	json_strings(json_get(facts, "pi"), &container.command);
	return folder_create_for(dir, &(struct owner){ user.uid, user.gid }, NULL) &&
	       facts_run_script(&container, json_str(facts, "id"), asset_text("agent/warm.cjs"), &output, NULL) &&
	       output.status == 0;
}

char *compile_cache_find(const cJSON *facts, bool may_warm)
{
	AUTO_STR char *parent = path_cache("compiled", NULL);
	/* Node keeps each user's code apart. */
	AUTO_STR char *key = str_format("%s %u %s", json_str(facts, "id"), (unsigned)container_user().uid,
	                                asset_text("agent/warm.cjs"));
	AUTO_STR char *digest = digest_str(key);
	AUTO_STR char *unique = str_random(8);

	if (!parent || !json_get(facts, "pi"))
		return NULL;

	AUTO_STR char *dir = path_join(parent, digest);
	AUTO_STR char *draft = str_format("%s.%s", dir, unique);

	if (may_warm && !path_is_dir(dir) && (!warm(facts, draft) || rename(draft, dir) < 0))
		dir_remove(draft, NULL);
	return path_is_dir(dir) ? take_str(&dir) : NULL;
}
