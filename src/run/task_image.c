#include "pilab/run/task_image.h"

#include <string.h>
#include <strings.h>

#include "pilab/base/dir.h"
#include "pilab/base/file.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/container/engine.h"
#include "pilab/format/digest.h"
#include "pilab/workspace/checkout.h"
#include "pilab/workspace/merge.h"
#include "pilab/workspace/snapshot.h"

static bool copies_files(const char *dockerfile)
{
	AUTO_STRV struct strv lines = { 0 };

	strv_split(&lines, dockerfile, "\n");
	STRV_EACH(line, &lines) {
		const char *start = line + strspn(line, " \t");

		if (((strncasecmp(start, "COPY", 4) == 0 || strncasecmp(start, "ADD", 3) == 0) &&
		     !strstr(start, "--from=")) ||
		    strstr(start, "type=bind"))
			return true;
	}
	return false;
}

/* The answers must not be there to be copied into the image. */
static git_tree *store_context(struct stage *stage, const cJSON *task, const char *dir, struct error *err)
{
	AUTO_JSON cJSON *secret = cJSON_CreateArray();
	AUTO_TREE git_tree *whole = snapshot_source(&stage->objects, dir, err);
	AUTO_TREE git_tree *empty = whole ? tree_find(&stage->objects, NULL, err) : NULL;

	json_push_str(secret, "task.yaml");
	json_push_str(secret, "prompt.md");
	for (const char *const *key = WORDS("hidden", "solution"); *key; key++) {
		AUTO_STR char *place = json_str(task, *key) ? path_relative(dir, json_str(task, *key)) : str_copy(*key);
		AUTO_STR char *of_other_tasks = str_format("*/%s", *key);

		json_push_str(secret, place);
		json_push_str(secret, of_other_tasks);
	}
	return empty ? tree_overlay(&stage->objects, whole, empty, secret, err) : NULL;
}

bool task_image_store(struct stage *stage, cJSON *task, struct error *err)
{
	const char *path = json_str(task, "dockerfile");
	AUTO_BUF struct buf text = { 0 };

	if (!path)
		return true;
	if (!file_read_text(path, MIB, &text, err))
		return false;
	json_set_str(task, "recipe", buf_str(&text));
	if (!copies_files(buf_str(&text)))
		return true;

	AUTO_STR char *dir = path_parent(path);
	AUTO_TREE git_tree *context = store_context(stage, task, dir, err);

	if (context)
		json_set_str(json_get(task, "files"), "context", git_oid_tostr_s(git_tree_id(context)));
	return context != NULL;
}

static char *tag_for(const char *repository, const char *content)
{
	AUTO_STR char *digest = digest_str(content);

	return str_format("%s:%.16s", repository, digest);
}

/* With the ids of the images that it starts from, so that a rebuilt base rebuilds it. */
static char *recipe_tag(const cJSON *task, notifier *notify)
{
	AUTO_BUF struct buf content = { 0 };
	AUTO_STRV struct strv lines = { 0 };

	buf_format(&content, "%s\n%s", json_str(task, "recipe"), json_str_or(task, "files.context", ""));
	strv_split(&lines, json_str(task, "recipe"), "\n");
	STRV_EACH(line, &lines) {
		AUTO_STRV struct strv words = { 0 };

		strv_split(&words, line, " \t=");

		bool is_from = words.count > 1 && strcasecmp(words.items[0], "FROM") == 0,
		     is_default = words.count > 2 && strcasecmp(words.items[0], "ARG") == 0;
		const char *base = is_from ? words.items[1] : is_default ? words.items[2] : NULL;
		/* Only pilab's own: one that the build pulls would change the tag between two runs. */
		AUTO_STR char *id = str_starts(base, "pi-lab") ? image_require(base, notify, NULL) : NULL;

		buf_add_str(&content, id ? id : "");
	}
	return tag_for("pi-lab-tools", content.data);
}

static char *built(const char *tag, const char *dockerfile, const char *context, struct error *err)
{
	char *id = image_build(tag, dockerfile, context, WORDS(NULL), err) ? image_id(tag) : NULL;

	if (!id && !err->message)
		fail(err, "the engine lost the image '%s' after building it", tag);
	return id;
}

static char *build_tools(struct stage *stage, const cJSON *task, notifier *notify, struct error *err)
{
	AUTO_STR char *tag = recipe_tag(task, notify);
	char *id = image_id(tag);

	if (id)
		return id;

	AUTO_STR char *message =
	        str_format("Building the image of task %s; this is done once.", json_str(task, "name"));
	AUTO_STR char *context = json_get(task, "files.context") ? path_join(stage->lease.stage, "context") : NULL;
	AUTO_TREE git_tree *files = tree_find(&stage->objects, json_str(task, "files.context"), err);

	notify(message);
	if (!files ||
	    (context && !(dir_remove(context, err) && tree_checkout(&stage->objects, files, context, NULL, err))))
		return NULL;
	return built(tag, json_str(task, "recipe"), context, err);
}

/* `FROM` takes no bare id on every builder, so each image gets a name made from its id. */
static char *name_by_id(const char *id, struct error *err)
{
	AUTO_CAPTURE struct capture answer = { 0 };
	AUTO_STR char *name = tag_for("pi-lab-part", id);

	return engine_call(WORDS("tag", id, name), 60, &answer, err) ? take_str(&name) : NULL;
}

static void add_layers(struct buf *recipe, const cJSON *donor, const char *donor_name)
{
	AUTO_STR char *bin = path_parent(json_str(donor, "node"));
	AUTO_STR char *prefix = path_parent(bin);
	const char *root = json_str(donor, "pi_root"),
	           *script = cJSON_GetStringValue(cJSON_GetArrayItem(json_get(donor, "pi"), 1));
	const char *modules = root ? strstr(root, "/node_modules/") : NULL;

	buf_format(recipe, "COPY --from=%s [\"%s\", \"/opt/pilab\"]\n", donor_name, prefix);
	if (modules && script && !path_within(root, prefix)) {
		int length = (int)(modules - root);

		buf_format(recipe, "COPY --from=%s [\"%.*s/node_modules\", \"/opt/pilab/pi/node_modules\"]\n",
		           donor_name, length, root);
		buf_format(recipe, "USER root\nRUN ln -sf '/opt/pilab/pi%s' /opt/pilab/bin/pi\n", script + length);
	}
	/* Last, so that a task's own Node still comes first for its commands. */
	buf_add_str(recipe, "ENV PATH=\"${PATH}:/opt/pilab/bin\"\n");
}

static char *add_agent(const char *tools, const cJSON *donor, notifier *notify, struct error *err)
{
	AUTO_BUF struct buf recipe = { 0 };

	buf_format(&recipe, "%s %s\n", tools, json_str(donor, "id"));
	add_layers(&recipe, donor, "DONOR");

	AUTO_STR char *tag = tag_for("pi-lab-task", recipe.data);
	char *id = image_id(tag);

	if (id)
		return id;

	AUTO_STR char *tools_name = name_by_id(tools, err);
	AUTO_STR char *donor_name = tools_name ? name_by_id(json_str(donor, "id"), err) : NULL;

	if (!donor_name)
		return NULL;
	notify("Adding Node and Pi to a task's image; this is done once.");
	buf_truncate(&recipe, 0);
	buf_format(&recipe, "FROM %s\n", tools_name);
	add_layers(&recipe, donor, donor_name);
	return built(tag, recipe.data, NULL, err);
}

/* An image that was built on the donor has its Node and Pi already. */
static bool is_built_on(const char *id, const char *base)
{
	AUTO_CAPTURE struct capture answer = { 0 };
	AUTO_STRV struct strv layers = { 0 };

	if (!engine_call(WORDS("image", "inspect", "--format", "{{range .RootFS.Layers}}{{.}} {{end}}", id, base), 60,
	                 &answer, NULL))
		return false;
	strv_split(&layers, buf_str(&answer.out), "\n");
	return layers.count == 2 && str_starts(layers.items[0], layers.items[1]);
}

char *task_image_build(struct stage *stage, const cJSON *task, const cJSON *donor, notifier *notify, struct error *err)
{
	AUTO_STR char *tools = json_str(task, "image") ? image_require(json_str(task, "image"), notify, err)
	                                               : build_tools(stage, task, notify, err);

	if (!tools)
		return NULL;
	return is_built_on(tools, json_str(donor, "id")) ? take_str(&tools) : add_agent(tools, donor, notify, err);
}
