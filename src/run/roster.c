#include "pilab/run/roster.h"

#include <stdlib.h>

#include "pilab/agent/facts.h"
#include "pilab/base/interrupt.h"
#include "pilab/base/str.h"
#include "pilab/run/catalogue.h"
#include "pilab/run/identity.h"
#include "pilab/run/model_settings.h"

const cJSON *roster_pi_image(struct rig *rig, struct error *err)
{
	for (size_t i = 0; i <= rig->condition_count; i++) {
		const cJSON *condition = i < rig->condition_count ? rig->conditions[i] : NULL;

		if (json_get(condition, "agent.command"))
			continue;

		AUTO_ERROR struct error told_later = { 0 };
		const cJSON *image = rig_image(rig, json_str_or(condition, "image", json_str(rig->experiment, "image")),
		                               &told_later);

		if (json_str(image, "pi_root"))
			return image;
	}
	return rig_image(rig, NULL, err);
}

static cJSON *read_catalogue(struct rig *rig, struct error *err)
{
	const cJSON *image = roster_pi_image(rig, err);
	cJSON *catalogue = image ? facts_catalogue(json_str(image, "id"), err) : NULL;

	if (image && !catalogue)
		fail(err, "cannot read Pi's catalogue of models");
	return catalogue;
}

bool roster_resolve(struct roster *roster, struct rig *rig, struct problems *problems, struct error *err)
{
	roster->count = rig->model_count + rig_needs_judge(rig);
	roster->models = mem_new(roster->count, sizeof(cJSON *));
	roster->keys = mem_new(roster->count, sizeof(struct key));
	roster->surveys = mem_new(roster->count, sizeof(struct survey));
	for (size_t i = 0; i < roster->count; i++) {
		cJSON *model = roster->models[i] =
		        i < rig->model_count ? rig->models[i] : json_get(rig->experiment, "judge");
		AUTO_ERROR struct error mistake = { 0 };

		roster->surveys[i].server.context_is_guess =
		        !json_get(model, "provider") && !json_get(model, "context");
		if (json_str(model, "provider") && roster->lacks_engine)
			continue;
		if (json_str(model, "provider") && !roster->catalogue &&
		    !(roster->catalogue = read_catalogue(rig, err)))
			return false;
		if (!catalogue_resolve(roster->catalogue, model, &mistake))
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

static const cJSON *catalogue_entry(const struct roster *roster, const cJSON *model)
{
	const cJSON *provider =
	        json_find(json_get(roster->catalogue, "providers"), "name", json_str_or(model, "provider", ""));

	return json_find(json_get(provider, "models"), "id", json_str_or(model, "model", ""));
}

static void warn_of_other_agents(const struct rig *rig, const cJSON *model)
{
	for (size_t i = 0; i < rig->condition_count && (json_get(model, "thinking") || json_get(model, "max_tokens"));
	     i++) {
		if (!json_get(rig->conditions[i], "agent.command"))
			continue;

		AUTO_STR char *warning = str_format(
		        "warning: model %s: 'thinking' and 'max_tokens' are Pi's settings, and do not reach the agent of condition %s",
		        json_str(model, "label"), json_str(rig->conditions[i], "name"));

		rig->notify(warning);
	}
}

/* An arm keeps the requests that it began with, or its trials could not be pooled. */
static bool began_unfitted(const cJSON *plan, const cJSON *model)
{
	AUTO_STRV struct strv fitted = { 0 };
	const cJSON *planned = json_find(json_get(plan, "models"), "label", json_str(model, "label"));
	AUTO_JSON cJSON *now = identity_of_model(model);
	AUTO_STRV struct strv changed = { 0 };

	json_strings(json_get(plan, "fitted_models"), &fitted);
	identity_differences(planned, now, &changed);
	return planned && !strv_has(&fitted, json_str(model, "label")) &&
	       changed.count == (size_t)strv_has(&changed, "price");
}

static void warn_of_unfitted(const struct rig *rig, const cJSON *model, const struct strv *levels)
{
	AUTO_STR char *warning = str_format(
	        "warning: model %s began this run with its settings as Pi sends them by default, and keeps that; a new run makes sure that 'thinking', 'max_tokens' and a small 'context' take effect",
	        json_str(model, "label"));

	if (!json_get(model, "script") &&
	    (levels->count || json_get(model, "max_tokens") || json_num(model, "context") < 32768))
		rig->notify(warning);
}

void roster_ask_servers(struct roster *roster, const struct rig *rig, const cJSON *plan, struct problems *problems)
{
	struct model_use *uses = mem_new(roster->count, sizeof(*uses));

	for (size_t i = 0; i < roster->count; i++) {
		const cJSON *model = roster->models[i];
		const cJSON *conditions = i < rig->model_count ? json_get(rig->experiment, "conditions") : NULL;
		struct survey *survey = &roster->surveys[i];
		AUTO_STRV struct strv levels = { 0 };

		uses[i] = (struct model_use){ model, conditions, catalogue_entry(roster, model), survey };
		model_thinking_levels(model, conditions, &levels);
		survey->server.self_hosted = survey_is_self_hosted(model);
		if (roster->keys[i].is_settled && (survey->server.self_hosted || roster->asks_services) &&
		    !interrupt_signal())
			survey_server(survey, model, roster->keys[i].value, levels.count > 0);
		survey->server.is_fitted = !conditions || !began_unfitted(plan, model);
		if (!survey->server.is_fitted)
			warn_of_unfitted(rig, model, &levels);
		if (conditions)
			warn_of_other_agents(rig, model);
	}
	model_settings_check(uses, roster->count, problems);
	free(uses);
}

void roster_note_fitted(const struct roster *roster, const struct rig *rig, cJSON *plan)
{
	AUTO_STRV struct strv labels = { 0 };

	json_strings(json_get(plan, "fitted_models"), &labels);
	for (size_t i = 0; i < rig->model_count; i++)
		if (roster->surveys[i].server.is_fitted && !strv_has(&labels, json_str(roster->models[i], "label")))
			strv_add(&labels, json_str(roster->models[i], "label"));
	json_set_strings(plan, "fitted_models", &labels);
}

char *roster_server_fault(const struct roster *roster, size_t index)
{
	const struct server *server = &roster->surveys[index].server;
	size_t assumed = json_size(roster->models[index], "context");

	return server->context && server->context < assumed
	               ? survey_small_context(server->kind, "has", server->context, assumed)
	               : NULL;
}

cJSON *roster_job_model(const struct roster *roster, size_t index)
{
	cJSON *model = identity_of_model(roster->models[index]);

	json_set(model, "server", server_to_json(&roster->surveys[index].server));
	return model;
}

void roster_free(struct roster *roster)
{
	for (size_t i = 0; i < roster->count; i++) {
		key_free(&roster->keys[i]);
		survey_free(&roster->surveys[i]);
	}
	drop_json(&roster->catalogue);
	free(roster->surveys);
	free(roster->keys);
	free(roster->models);
	*roster = (struct roster){ 0 };
}
