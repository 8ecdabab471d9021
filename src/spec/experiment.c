#include "pilab/spec/experiment.h"

#include <fnmatch.h>
#include <string.h>

#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/spec/condition.h"
#include "pilab/spec/model.h"
#include "pilab/spec/settings.h"
#include "pilab/spec/task.h"

enum {
	MOST_ARMS = 500
};

static const struct field budget_fields[] = {
	{ .key = "usd", .read = read_dollars, .most = 1e9 },
	{ .key = "trial_usd", .read = read_dollars, .least = 1e-6, .most = 1e9 },
	{ .key = "trial_requests", .read = read_count, .least = 1, .most = 1e6 },
	{ 0 },
};

static const struct field experiment_fields[] = {
	{ .key = "name", .read = read_name },
	{ .key = "trials", .read = read_count, .least = 1, .most = MOST_TRIALS },
	{ .key = "jobs", .read = read_count, .least = 1, .most = MOST_JOBS },
	{ .key = "retries", .read = read_count, .most = 20 },
	{ .key = "budget", .read = read_map, .members = budget_fields },
	{ .key = "tasks", .read = read_tasks, .many = true },
	{ .key = "models", .read = read_model, .many = true },
	{ .key = "conditions", .read = read_condition, .many = true },
	{ .key = "judge", .read = read_model },
	{ 0 },
};

const char *experiment_name_key(const char *list)
{
	return str_equal(list, "models") ? "label" : "name";
}

static void fill_defaults(cJSON *experiment, const char *name)
{
	AUTO_JSON cJSON *defaults = cJSON_CreateObject();

	json_set_str(defaults, "name", name);
	json_set_num(defaults, "trials", 1);
	json_set_num(defaults, "jobs", 1);
	json_set_num(defaults, "retries", 2);
	json_set_array(defaults, "models");
	JSON_EACH(value, defaults)
		if (!json_get(experiment, value->string))
			json_set(experiment, value->string, json_copy(value));
	if (!json_count(json_get(experiment, "conditions")))
		json_set_str(json_push(json_set_array(experiment, "conditions"), cJSON_CreateObject()), "name",
		             "default");
}

/* Each item of `tasks` was read as a list, because a glob gives many. */
static void flatten_tasks(cJSON *experiment)
{
	cJSON *tasks = cJSON_CreateArray();

	JSON_EACH(group, json_get(experiment, "tasks"))
		while (group->child)
			json_push(tasks, cJSON_DetachItemViaPointer(group, group->child));
	json_set(experiment, "tasks", tasks);
}

static void check_list(struct source *source, const struct node *root, const cJSON *experiment, const char *list,
                       size_t most)
{
	const struct node *node = node_get(root, list);
	const cJSON *items = json_get(experiment, list);
	AUTO_STR char *singular = str_copy_n(list, strlen(list) - 1);

	if (!node && !json_count(items))
		source_problem(source, root, "'%s' is missing", list);
	else if (node && !json_count(items) && node->kind != NODE_TEXT && !node->count)
		source_problem(source, node, "'%s' is empty", list);
	else if (node && json_count(items) > most)
		source_problem(source, node, "more than %zu %s", most, list);
	else
		schema_require_unique(source->problems, items, experiment_name_key(list), singular);
}

static void check_key_file(struct problems *problems, const cJSON *model, const cJSON *experiment)
{
	const char *key_file = json_str(model, "key_file");

	JSON_EACH(task, key_file ? json_get(experiment, "tasks") : NULL)
		if (json_str(task, "fixture") && path_within(key_file, json_str(task, "fixture")))
			problems_add(problems, json_str(model, "at"),
			             "key_file lies inside the fixture of '%s', where the agent would see it",
			             json_str_or(task, "name", ""));
}

static void check_whole(struct source *source, const struct node *root, const cJSON *experiment)
{
	AUTO_ERROR struct error err = { 0 };

	check_list(source, root, experiment, "tasks", MOST_TASKS);
	check_list(source, root, experiment, "models", MOST_ARMS);
	check_list(source, root, experiment, "conditions", MOST_ARMS);
	if (!experiment_check_size(experiment, &err)) {
		source_problem(source, node_get(root, "trials") ? node_get(root, "trials") : root, "%s", err.message);
		return;
	}
	JSON_EACH(model, json_get(experiment, "models"))
		check_key_file(source->problems, model, experiment);
	check_key_file(source->problems, json_get(experiment, "judge"), experiment);
}

cJSON *experiment_load(const char *path, struct problems *problems)
{
	AUTO_SOURCE struct source source = { 0 };
	AUTO_STR char *inside = path_join(path, "experiment.yaml");

	if (path_is_file(inside))
		path = inside;

	const struct node *root = source_open(&source, path, NULL, problems);
	AUTO_JSON cJSON *experiment =
	        root ? schema_read(&source, root, "an experiment", TABLES(experiment_fields, settings_fields)) : NULL;

	if (!experiment)
		return NULL;

	AUTO_STR char *file = path_join(source.dir, path_base(path));
	AUTO_STR char *stem = str_copy_n(path_base(path), 1 + strcspn(path_base(path) + 1, "."));

	json_set_str(experiment, "file", file);
	flatten_tasks(experiment);
	fill_defaults(experiment, stem);
	check_whole(&source, root, experiment);
	return problems->count ? NULL : take_json(&experiment);
}

cJSON *experiment_of_task(cJSON *task)
{
	cJSON *experiment = cJSON_CreateObject();

	json_push(json_set_array(experiment, "tasks"), task);
	fill_defaults(experiment, json_str(task, "name"));
	return experiment;
}

/* A name such as "a[1]" means itself before it means a pattern. */
static bool selects(const char *pattern, const char *name, const struct strv *names)
{
	return strv_has(names, pattern) ? str_equal(pattern, name) : fnmatch(pattern, name, 0) == 0;
}

bool experiment_filter(cJSON *experiment, const char *list, const struct strv *patterns, struct error *err)
{
	AUTO_STRV struct strv names = { 0 };
	AUTO_STRV struct strv chosen = { 0 };
	cJSON *items = json_get(experiment, list);
	const char *key = experiment_name_key(list);

	JSON_EACH(item, items)
		strv_add(&names, json_str(item, key));
	STRV_EACH(pattern, patterns) {
		size_t before = chosen.count;

		STRV_EACH(name, &names)
			if (selects(pattern, name, &names))
				strv_add(&chosen, name);
		if (chosen.count == before) {
			AUTO_STR char *known = strv_summary(&names, 12);

			return fail(err, "'%s' matches none of the experiment's %s: %s", pattern, list, known);
		}
	}
	STRV_EACH(name, &names)
		if (patterns->count && !strv_has(&chosen, name))
			cJSON_Delete(cJSON_DetachItemViaPointer(items, json_find(items, key, name)));
	return true;
}

bool experiment_check_size(const cJSON *experiment, struct error *err)
{
	double total = json_num(experiment, "trials");

	for (const char *const *list = WORDS("tasks", "models", "conditions"); *list; list++)
		total *= (double)json_count(json_get(experiment, *list));
	return total <= MOST_PLANNED_TRIALS ||
	       fail(err, "the plan has %.0f trials, and one run takes at most %d", total, MOST_PLANNED_TRIALS);
}
