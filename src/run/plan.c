#include "pilab/run/plan.h"

#include <stdlib.h>
#include <string.h>

#include "pilab/base/clock.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/format/quantity.h"
#include "pilab/run/identity.h"
#include "pilab/spec/experiment.h"
#include "pilab/spec/settings.h"
#include "pilab/store/folder.h"
#include "pilab/store/result.h"

bool shard_parse(const char *text, struct shard *shard, struct error *err)
{
	AUTO_STR char *first = str_copy_n(text, strcspn(text, "/"));
	const char *slash = strchr(text, '/');
	double index, count;

	if (!slash || !quantity_number(first, &index) || !quantity_number(slash + 1, &count) || index != floor(index) ||
	    count != floor(count) || index < 1 || index > count || count > MOST_SHARDS)
		return fail(err, "--shard: expected I/N with I from 1 to N, such as 2/4, got '%s'", text);
	*shard = (struct shard){ (size_t)index, (size_t)count };
	return true;
}

void slots_add(struct slots *slots, struct slot slot)
{
	slots->items = mem_grow(slots->items, slots->count, sizeof(slot));
	slots->items[slots->count++] = slot;
}

/* After so many rounds, the deal would give each task the same shards again. */
static size_t dealing_period(size_t tasks, size_t shards)
{
	size_t period = tasks;

	while (period % shards)
		period += tasks;
	return period;
}

/*
 * Each arm's trials are dealt round the shards. The arms start evenly apart, so the shards' totals differ by at most
 * one too; and the deal moves on by one each period, so no task stays on one machine. More trials later move none.
 */
void plan_slots(const struct rig *rig, struct shard shard, struct slots *slots)
{
	size_t arms = rig->model_count * rig->condition_count,
	       rounds = json_size(rig->experiment, "trials") * rig->task_count,
	       period = dealing_period(rig->task_count, shard.count);

	for (size_t round = 0; round < rounds; round++)
		for (size_t arm = 0; arm < arms; arm++)
			if ((round + round / period + arm * shard.count / arms) % shard.count == shard.index - 1)
				slots_add(slots,
				          (struct slot){ round % rig->task_count, arm / rig->condition_count,
				                         arm % rig->condition_count, round / rig->task_count + 1 });
}

static bool is_cell(const cJSON *cell, const char *task, const char *model, const char *condition)
{
	return str_equal(json_str(cell, "task"), task) && str_equal(json_str(cell, "model"), model) &&
	       str_equal(json_str(cell, "condition"), condition);
}

cJSON *plan_cell(const cJSON *plan, const char *task, const char *model, const char *condition)
{
	JSON_EACH(cell, json_get(plan, "cells"))
		if (is_cell(cell, task, model, condition))
			return cell;
	return NULL;
}

/* The place of the item with this name among a rig's, or `count`. */
static size_t position(cJSON *const *items, size_t count, const char *key, const char *name)
{
	size_t at = 0;

	while (at < count && !str_equal(json_str(items[at], key), name))
		at++;
	return at;
}

bool slot_locate(struct slot *slot, const struct rig *rig, const char *task, const char *model, const char *condition)
{
	slot->task = position(rig->tasks, rig->task_count, "name", task);
	slot->model = position(rig->models, rig->model_count, "label", model);
	slot->condition = position(rig->conditions, rig->condition_count, "name", condition);
	return slot->task < rig->task_count && slot->model < rig->model_count && slot->condition < rig->condition_count;
}

static bool has_decided_trial(const char *dir, const cJSON *cell)
{
	JSON_EACH(number, json_get(cell, "trials")) {
		AUTO_STR char *trial_dir =
		        folder_trial_dir(dir, json_str_or(cell, "task", ""), json_str_or(cell, "model", ""),
		                         json_str_or(cell, "condition", ""), (size_t)number->valueint);
		AUTO_JSON cJSON *result = result_read(trial_dir, NULL);

		if (result_verdict(result) != VERDICT_ERROR)
			return true;
	}
	return false;
}

static void note_change(struct strv *changes, const char *what, const char *name, const cJSON *before,
                        cJSON *owned_after)
{
	AUTO_JSON cJSON *after = owned_after;
	AUTO_STRV struct strv keys = { 0 };

	identity_differences(before, after, &keys);

	AUTO_STR char *list = strv_join(&keys, ", ");
	AUTO_STR char *line = str_format("%s %s: %s", what, name, list);

	if (keys.count && !strv_has(changes, line))
		strv_add(changes, line);
}

/* pilab's own image is rebuilt on each machine and by some upgrades, so for it the version of Pi stands for the id. */
static cJSON *with_image(const cJSON *cell, const cJSON *task)
{
	cJSON *settings = cJSON_CreateObject();
	const char *name = json_str_or(cell, "settings.image", IMAGE_DEFAULT);
	bool is_own = image_is_own(name) && !json_get(task, "image");
	AUTO_STR char *image =
	        str_format("%s %s", name, json_str_or(cell, is_own ? "image.pi_version" : "image.id", ""));

	json_merge(settings, json_get(cell, "settings"));
	json_set_str(settings, "image", image);
	return settings;
}

/* A machine that only submits has not looked for images, and so takes the planned one for granted. */
static cJSON *settings_now(const struct rig *rig, const struct slot *slot, const cJSON *planned, const cJSON *task)
{
	if (rig_cell(rig, slot->task, slot->condition))
		return with_image(rig_cell(rig, slot->task, slot->condition), task);

	AUTO_JSON cJSON *cell = cJSON_CreateObject();

	json_set(cell, "settings",
	         settings_resolve(rig->experiment, rig->tasks[slot->task], rig->conditions[slot->condition]));
	json_pick(cell, planned, WORDS("image"));
	return with_image(cell, task);
}

static bool is_resolved(const cJSON *model)
{
	return !json_str(model, "provider") || json_get(model, "url");
}

static void compare_cell(const cJSON *plan, const cJSON *cell, const struct rig *rig, struct strv *changes)
{
	const char *task = json_str(cell, "task"), *model = json_str(cell, "model"),
	           *condition = json_str(cell, "condition");
	const cJSON *stored_task = json_find(json_get(plan, "tasks"), "name", task);
	AUTO_JSON cJSON *settings = with_image(cell, stored_task);
	struct slot slot;

	slot_locate(&slot, rig, task, model, condition);
	if (slot.task < rig->task_count)
		note_change(changes, "task", task, stored_task, identity_of_task(rig->tasks[slot.task]));
	if (slot.model < rig->model_count && is_resolved(rig->models[slot.model]))
		note_change(changes, "model", model, json_find(json_get(plan, "models"), "label", model),
		            identity_of_model(rig->models[slot.model]));
	if (slot.condition < rig->condition_count)
		note_change(changes, "condition", condition, json_find(json_get(plan, "conditions"), "name", condition),
		            identity_of_condition(rig->conditions[slot.condition]));
	if (slot.task < rig->task_count && slot.condition < rig->condition_count)
		note_change(changes, "the settings of condition", condition, settings,
		            settings_now(rig, &slot, cell, stored_task));
}

bool plan_check_resume(const cJSON *plan, const char *dir, const struct rig *rig, struct shard shard, struct error *err)
{
	AUTO_STRV struct strv changes = { 0 };
	double index = json_num_or(plan, "shard.index", 1), count = json_num_or(plan, "shard.count", 1);

	if (index != (double)shard.index || count != (double)shard.count)
		return fail(err, "'%s' holds shard %.0f/%.0f; give each shard a folder of its own", dir, index, count);
	JSON_EACH(cell, json_get(plan, "cells")) {
		AUTO_STRV struct strv own = { 0 };

		compare_cell(plan, cell, rig, &own);
		/* A mended address, say, spoils nothing while only ERRORs came of it. */
		if (!own.count || !has_decided_trial(dir, cell))
			continue;
		STRV_EACH(change, &own)
			if (!strv_has(&changes, change))
				strv_add(&changes, change);
	}

	AUTO_STR char *list = strv_join(&changes, "\n  ");

	return !changes.count ||
	       fail(err,
	            "cannot resume '%s', because these have changed since its trials ran:\n  %s\nUse a new folder; or, if only tests or prices changed, run 'pilab regrade' on it first.",
	            dir, list);
}

void plan_put(cJSON *plan, const char *list, cJSON *item)
{
	const char *key = experiment_name_key(list);
	cJSON *items = cJSON_IsArray(json_get(plan, list)) ? json_get(plan, list) : json_set_array(plan, list);
	cJSON *old = json_find(items, key, json_str(item, key));

	if (old)
		cJSON_ReplaceItemViaPointer(items, old, item);
	else
		json_push(items, item);
}

static void describe_run(cJSON *plan, const char *dir, const struct rig *rig, struct shard shard)
{
	AUTO_STR char *now = clock_stamp();
	AUTO_STR char *absolute = path_absolute(dir);
	AUTO_STR char *way = path_relative(absolute, json_str(rig->experiment, "file"));
	AUTO_JSON cJSON *names = cJSON_CreateArray();

	json_set_num(plan, "format", STORE_FORMAT);
	json_pick(plan, rig->experiment, WORDS("name", "retries"));
	if (!json_get(plan, "created"))
		json_set_str(plan, "created", now);
	json_set_str(plan, "experiment", json_str(rig->experiment, "file"));
	json_set_str(plan, "experiment_from_run", way);
	if (shard.count == 1 || json_get(plan, "shard"))
		return;
	json_push_str(names, json_str(rig->experiment, "name"));
	for (const char *const *list = WORDS("tasks", "models", "conditions"); *list; list++)
		JSON_EACH(item, json_get(rig->experiment, *list))
			json_push_str(names, json_str(item, experiment_name_key(*list)));

	AUTO_STR char *family = identity_hash(names);
	cJSON *part = json_set_object(plan, "shard");

	json_set_size(part, "index", shard.index);
	json_set_size(part, "count", shard.count);
	json_set_str(part, "of", family);
}

static int in_running_order(const void *first, const void *second)
{
	const struct slot *a = first, *b = second;
	const size_t left[] = { a->number, a->task, a->model, a->condition },
	             right[] = { b->number, b->task, b->model, b->condition };

	for (size_t i = 0; i < COUNT(left); i++)
		if (left[i] != right[i])
			return left[i] < right[i] ? -1 : 1;
	return 0;
}

/* Moves the trials of the plan's cells that the rig has into `slots`, and drops those cells. */
static void take_planned(cJSON *cells, const struct rig *rig, struct slots *slots)
{
	size_t kept = 0;

	for (cJSON *cell = cells->child, *next; cell; cell = next) {
		struct slot slot;

		next = cell->next;
		if (!slot_locate(&slot, rig, json_str(cell, "task"), json_str(cell, "model"),
		                 json_str(cell, "condition")))
			continue;
		JSON_EACH(number, json_get(cell, "trials")) {
			slot.number = (size_t)number->valueint;
			if (number->valueint > 0)
				slots_add(slots, slot);
		}
		cJSON_Delete(cJSON_DetachItemViaPointer(cells, cell));
	}
	if (slots->count)
		qsort(slots->items, slots->count, sizeof(struct slot), in_running_order);
	for (size_t i = 0; i < slots->count; i++)
		if (!kept || in_running_order(&slots->items[kept - 1], &slots->items[i]) != 0)
			slots->items[kept++] = slots->items[i];
	slots->count = kept;
}

static cJSON *new_cell(const struct rig *rig, const struct slot *slot)
{
	cJSON *cell = cJSON_CreateObject();

	json_set_str(cell, "task", json_str(rig->tasks[slot->task], "name"));
	json_set_str(cell, "model", json_str(rig->models[slot->model], "label"));
	json_set_str(cell, "condition", json_str(rig->conditions[slot->condition], "name"));
	json_set_array(cell, "trials");
	json_merge(cell, rig_cell(rig, slot->task, slot->condition));
	return cell;
}

void plan_extend(cJSON *plan, const char *dir, const struct rig *rig, struct shard shard, struct slots *slots)
{
	describe_run(plan, dir, rig, shard);
	for (size_t i = 0; i < rig->task_count; i++)
		plan_put(plan, "tasks", identity_of_task(rig->tasks[i]));
	for (size_t i = 0; i < rig->model_count; i++)
		plan_put(plan, "models", identity_of_model(rig->models[i]));
	for (size_t i = 0; i < rig->condition_count; i++)
		plan_put(plan, "conditions", identity_of_condition(rig->conditions[i]));

	cJSON *cells = json_get(plan, "cells") ? json_get(plan, "cells") : json_set_array(plan, "cells");
	size_t count = rig->task_count * rig->model_count * rig->condition_count;
	cJSON **made = mem_new(count, sizeof(cJSON *));

	take_planned(cells, rig, slots);
	for (const struct slot *slot = slots->items; slot && slot < slots->items + slots->count; slot++) {
		cJSON **cell =
		        &made[(slot->task * rig->model_count + slot->model) * rig->condition_count + slot->condition];

		*cell = *cell ? *cell : new_cell(rig, slot);
		json_push(json_get(*cell, "trials"), cJSON_CreateNumber((double)slot->number));
	}
	for (size_t i = 0; i < count; i++)
		if (made[i])
			json_push(cells, made[i]);
	free(made);
}

char *slot_dir(const struct slot *slot, const struct rig *rig, const char *dir)
{
	return folder_trial_dir(dir, json_str(rig->tasks[slot->task], "name"),
	                        json_str(rig->models[slot->model], "label"),
	                        json_str(rig->conditions[slot->condition], "name"), slot->number);
}

void slots_free(struct slots *slots)
{
	free(slots->items);
	*slots = (struct slots){ 0 };
}
