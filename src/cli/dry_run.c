#include "pilab/cli/dry_run.h"

#include "pilab/base/str.h"
#include "pilab/cli/console.h"
#include "pilab/format/quantity.h"
#include "pilab/spec/settings.h"
#include "pilab/store/folder.h"

static void print_json(const struct rig *rig, const struct slots *slots)
{
	AUTO_JSON cJSON *plan = cJSON_CreateObject();

	json_set_num(plan, "format", STORE_FORMAT);
	json_set_bool(plan, "dry_run", true);
	json_pick(plan, rig->experiment, WORDS("name", "jobs"));

	cJSON *trials = json_set_array(plan, "trials");

	for (size_t i = 0; i < slots->count; i++) {
		const struct slot *slot = &slots->items[i];
		cJSON *trial = json_push(trials, cJSON_CreateObject());

		json_set_str(trial, "task", json_str(rig->tasks[slot->task], "name"));
		json_set_str(trial, "model", json_str(rig->models[slot->model], "label"));
		json_set_str(trial, "condition", json_str(rig->conditions[slot->condition], "name"));
		json_set_size(trial, "trial", slot->number);
		json_set_bool(trial, "scripted", json_get(rig->models[slot->model], "script") != NULL);
	}

	AUTO_STR char *text = json_print_pretty(plan);

	puts(text);
}

static void print_model(const char *role, const cJSON *model)
{
	console_print(stdout, "  %-9s  %s  ", role, json_str(model, "label"));
	if (json_get(model, "script"))
		puts("(scripted)");
	else
		console_print(stdout, "(%s %s %s)\n", json_str(model, "model"),
		              json_str(model, "base_url") ? "at" : "from",
		              json_str_or(model, "base_url", json_str(model, "provider")));
}

static void print_task(const struct rig *rig, const cJSON *task)
{
	for (size_t i = 0; i < rig->condition_count; i++) {
		AUTO_JSON cJSON *settings = settings_resolve(rig->experiment, task, rig->conditions[i]);
		AUTO_STR char *time = quantity_show_seconds(json_num(settings, "timeout"));
		AUTO_STR char *memory = quantity_show_bytes(json_num(settings, "limits.memory"));

		console_print(stdout, "  task       %s  (%s%s%s, %s, %g cpus)\n", json_str(task, "name"),
		              rig->condition_count > 1 ? json_str(rig->conditions[i], "name") : "",
		              rig->condition_count > 1 ? ": " : "", time, memory, json_num(settings, "limits.cpus"));
	}
}

void dry_run_print(const struct rig *rig, const struct slots *slots, struct shard shard, bool as_json)
{
	size_t trials = json_size(rig->experiment, "trials"), jobs = json_size(rig->experiment, "jobs");
	size_t whole = trials * rig->task_count * rig->model_count * rig->condition_count;

	if (as_json) {
		print_json(rig, slots);
		return;
	}
	console_print(stdout, "%s: %zu task%s × %zu model%s × %zu condition%s × %zu = %zu trial%s, %zu at a time\n",
	              json_str(rig->experiment, "name"), rig->task_count, str_plural(rig->task_count), rig->model_count,
	              str_plural(rig->model_count), rig->condition_count, str_plural(rig->condition_count), trials,
	              whole, str_plural(whole), jobs);
	if (slots->count != whole)
		printf("  shard      %zu of those trials\n", slots->count);
	for (size_t i = 0; i < rig->task_count; i++)
		print_task(rig, rig->tasks[i]);
	for (size_t i = 0; i < rig->model_count; i++)
		print_model("model", rig->models[i]);
	if (json_get(rig->experiment, "judge"))
		print_model("judge", json_get(rig->experiment, "judge"));
	for (size_t i = 0; i < rig->condition_count; i++)
		console_print(stdout, "  condition  %s  (isolation: %s)\n", json_str(rig->conditions[i], "name"),
		              json_str_or(rig->conditions[i], "isolation", "container"));
	if (json_get(rig->experiment, "budget.usd"))
		printf("  budget     $%g\n", json_num(rig->experiment, "budget.usd") / (double)shard.count);
}
