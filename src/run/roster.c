#include "pilab/run/roster.h"

#include <stdlib.h>

#include "pilab/agent/facts.h"
#include "pilab/base/str.h"
#include "pilab/run/catalogue.h"

static cJSON *read_catalogue(struct rig *rig, struct error *err)
{
	const char *name = json_str_or(rig->conditions[0], "image", json_str(rig->experiment, "image"));
	const cJSON *image = rig_image(rig, name, err);
	cJSON *catalogue = image ? facts_catalogue(json_str(image, "id"), err) : NULL;

	if (image && !catalogue)
		fail(err, "cannot read Pi's catalogue of models");
	return catalogue;
}

bool roster_resolve(struct roster *roster, struct rig *rig, struct problems *problems, struct error *err)
{
	AUTO_JSON cJSON *catalogue = NULL;

	roster->count = rig->model_count + rig_needs_judge(rig);
	roster->models = mem_new(roster->count, sizeof(cJSON *));
	roster->keys = mem_new(roster->count, sizeof(struct key));
	for (size_t i = 0; i < roster->count; i++) {
		cJSON *model = roster->models[i] =
		        i < rig->model_count ? rig->models[i] : json_get(rig->experiment, "judge");
		AUTO_ERROR struct error mistake = { 0 };

		if (json_str(model, "provider") && roster->lacks_engine)
			continue;
		if (json_str(model, "provider") && !catalogue && !(catalogue = read_catalogue(rig, err)))
			return false;
		if (!catalogue_resolve(catalogue, model, &mistake))
			problems_add(problems, json_str(model, "at"), "model %s: %s", json_str(model, "label"),
			             mistake.message);
	}
	return true;
}

static void find_key(struct key *key, const cJSON *model, notifier *notify, struct problems *problems)
{
	AUTO_ERROR struct error err = { 0 };

	if (!key_find(key, model, &err)) {
		problems_add(problems, json_str(model, "at"), "model %s: %s", json_str(model, "label"), err.message);
		return;
	}

	AUTO_STR char *warning = key->warning ? str_format("warning: %s", key->warning) : NULL;
	AUTO_STR char *note = str_starts(key->origin, "Pi's")
	                              ? str_format("Model %s uses %s.", json_str(model, "label"), key->origin)
	                              : NULL;

	if (warning || note)
		notify(warning ? warning : note);
}

void roster_find_keys(struct roster *roster, const struct rig *rig, struct problems *problems)
{
	for (size_t i = 0; i < roster->count; i++) {
		const cJSON *model = roster->models[i];
		bool has_budget = json_get(rig->experiment, "budget.usd") ||
		                  (i < rig->model_count && json_get(rig->experiment, "budget.trial_usd"));

		if (!json_get(model, "url"))
			continue;
		find_key(&roster->keys[i], model, rig->notify, problems);
		if (has_budget && !json_get(model, "price"))
			problems_add(
			        problems, json_str(model, "at"),
			        "model %s has no price, so no money budget can hold; give it one, such as 'price: {input: 0, output: 0}' if it is free",
			        json_str(model, "label"));
	}
}

void roster_free(struct roster *roster)
{
	for (size_t i = 0; i < roster->count; i++)
		key_free(&roster->keys[i]);
	free(roster->keys);
	free(roster->models);
	*roster = (struct roster){ 0 };
}
