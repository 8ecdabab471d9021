#include "pilab/agent/facts.h"

#include <errno.h>
#include <string.h>

#include "pilab/base/asset.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/container/arguments.h"
#include "pilab/container/engine.h"
#include "pilab/format/digest.h"

/* A task's image has pilab's Node and Pi here, behind its own programs. */
#define ASK "PATH=/opt/pilab/bin:$PATH; exec node - \"$0\""

static cJSON *read_answer(const struct capture *answer, struct error *err)
{
	cJSON *facts = answer->status == 0 ? json_parse(buf_str(&answer->out), answer->out.size) : NULL;
	AUTO_STR char *complaint = engine_complaint(&answer->err);

	if (!facts && answer->status == 127 && strstr(complaint, "node"))
		fail(err, "there is no 'node' on its PATH that runs (%s)", complaint);
	else if (!facts)
		fail(err, "%s", complaint);
	return facts;
}

bool facts_run_script(const struct container *container, const char *image_id, const char *script,
                      struct capture *output, struct error *err)
{
	AUTO_STR char *unique = str_random(12);
	AUTO_STR char *name = str_format("pilab-facts-%s", unique);
	AUTO_STRV struct strv argv = { 0 };
	AUTO_STRV struct strv env = { 0 };
	struct container whole = { .name = name,
		                   .image = image_id,
		                   .workdir = "/tmp",
		                   .user = container_user(),
		                   .limits = { .memory = 0x1p30, .cpus = 2, .pids = 256 },
		                   .engine = container->engine,
		                   .options = container->options,
		                   .command = container->command };

	container_command_line(&whole, &argv, &env);
	return process_run(
	        &(struct process_call){
	                .argv = strv_words(&argv), .env = strv_words(&env), .input = script, .timeout = 300 },
	        output, err);
}

/* 125 is the client's own exit status. */
static bool engine_is_at_fault(const struct capture *answer)
{
	return answer->status == 125 || engine_fault_is_lasting(&answer->err) ||
	       str_mentions(answer->err.data, WORDS("OCI runtime", "Error response from daemon"));
}

static cJSON *ask_image(const char *image_id, const char *question, struct error *err)
{
	AUTO_CONTAINER struct container container = { .engine = engine_info_ask() };
	AUTO_CAPTURE struct capture answer = { 0 };

	strv_add(&container.command, "sh", "-c", ASK, question);
	if (!facts_run_script(&container, image_id, asset_text("agent/facts.cjs"), &answer, err))
		return NULL;

	cJSON *facts = read_answer(&answer, err);

	if (!facts && engine_is_at_fault(&answer))
		fail(err, "the engine cannot start a container");
	else if (!facts && err)
		err->errnum = ENOEXEC;
	return facts;
}

static cJSON *recall_or_ask(const char *image_id, const char *question, struct error *err)
{
	AUTO_STR char *dir = path_cache("images", NULL);
	AUTO_STR char *key = str_format("%s %s %s", image_id, question, asset_text("agent/facts.cjs"));
	AUTO_STR char *digest = digest_str(key);
	AUTO_STR char *path = dir ? str_format("%s/%s.json", dir, digest) : NULL;
	cJSON *facts = path ? json_read(path, NULL) : NULL;

	if (str_equal(json_str(facts, "id"), image_id))
		return facts;
	drop_json(&facts);
	facts = ask_image(image_id, question, err);
	if (facts)
		json_set_str(facts, "id", image_id);
	if (facts && path)
		json_cache(path, facts);
	return facts;
}

cJSON *facts_of_image(const char *image_id, struct error *err)
{
	return recall_or_ask(image_id, "facts", err);
}

cJSON *facts_catalogue(const char *image_id, struct error *err)
{
	return recall_or_ask(image_id, "catalogue", err);
}

cJSON *facts_of_host(struct error *err)
{
	AUTO_CAPTURE struct capture answer = { 0 };
	struct process_call call = { .argv = WORDS("sh", "-c", "exec node - facts"),
		                     .input = asset_text("agent/facts.cjs"),
		                     .timeout = 60 };

	return process_run(&call, &answer, err) ? read_answer(&answer, err) : NULL;
}
