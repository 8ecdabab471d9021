#include "pilab/spec/settings.h"

#include "pilab/base/str.h"

static const struct field limit_fields[] = {
	{ .key = "memory", .read = read_bytes, .least = 0x1p26, .most = 0x1p42 },
	{ .key = "cpus", .read = read_number, .least = 0.1, .most = 1024 },
	{ .key = "pids", .read = read_count, .least = 32, .most = 1e6 },
	{ .key = "disk", .read = read_bytes, .least = 0x1p20, .most = 0x1p42 },
	{ 0 },
};

const struct field settings_fields[] = {
	{ .key = "image", .read = read_name },
	{ .key = "timeout", .read = read_seconds, .least = 1, .most = 7 * 86400 },
	{ .key = "size", .read = read_choice, .choices = WORDS("small", "medium", "large") },
	{ .key = "limits", .read = read_map, .members = limit_fields },
	{ 0 },
};

static const struct {
	const char *name;
	double memory, cpus;
} sizes[] = { { "small", 0x1p30, 1 }, { "medium", 0x1p32, 2 }, { "large", 0x1p33, 4 } };

static void override(cJSON *settings, const cJSON *layer)
{
	cJSON *limits = json_get(settings, "limits");

	json_pick(settings, layer, WORDS("timeout"));
	for (size_t i = 0; i < COUNT(sizes); i++) {
		if (str_equal(json_str(layer, "size"), sizes[i].name)) {
			json_set_num(limits, "memory", sizes[i].memory);
			json_set_num(limits, "cpus", sizes[i].cpus);
		}
	}
	json_merge(limits, json_get(layer, "limits"));
}

cJSON *settings_resolve(const cJSON *experiment, const cJSON *task, const cJSON *condition)
{
	cJSON *settings = cJSON_CreateObject();
	cJSON *limits = json_set_object(settings, "limits");

	json_set_num(limits, "memory", 0x1p31);
	json_set_num(limits, "cpus", 2);
	json_set_num(limits, "pids", 256);
	json_set_num(limits, "disk", 0x1p31);
	json_set_num(settings, "timeout", 15 * 60);
	override(settings, experiment);
	override(settings, task);
	override(settings, condition);
	/* A task's image does not override this one: it gets its Node and Pi from it. */
	json_pick(settings, experiment, WORDS("image"));
	json_pick(settings, condition, WORDS("image"));
	json_pick(settings, json_get(experiment, "budget"), WORDS("trial_usd", "trial_requests"));
	return settings;
}
