#include <string.h>

#include "pilab/base/interrupt.h"
#include "pilab/base/str.h"
#include "pilab/gateway/server_check.h"
#include "pilab/run/doctor.h"
#include "pilab/run/pool.h"
#include "pilab/run/roster.h"
#include "pilab/run/tool_probe.h"

struct tryout {
	struct doctor *doctor;
	cJSON *job;
};

/* True if nothing stands in the way of a request. */
static bool examine_server(struct doctor *doctor, const struct roster *roster, size_t index)
{
	const cJSON *model = roster->models[index];
	const struct key *key = &roster->keys[index];
	const struct server *server = &roster->surveys[index].server;
	const char *label = json_str(model, "label");

	if (json_get(model, "script")) {
		doctor_find(doctor, HEALTH_OK, "model", "%s is scripted", label);
		return false;
	}
	doctor_find(doctor, HEALTH_OK, "key", "%s: %s%s", label, key->value ? "from " : "none is sent",
	            key->value ? key->origin : "");

	AUTO(server_check_free) struct server_check check = server_check(model, &roster->surveys[index], key->value);
	AUTO_STR char *fault = roster_server_fault(roster, index);

	if (check.ok && server->kind)
		str_set(&check.finding, str_format("%s, and is %s%s%s", check.finding, server_name(server->kind),
		                                   *server->version ? " " : "", server->version));
	doctor_find(doctor, check.ok ? HEALTH_OK : HEALTH_BROKEN, "server", "%s: %s", label, check.finding);
	if (fault)
		doctor_find(doctor, HEALTH_BROKEN, "server", "%s: %s", label, fault);
	if (check.warning)
		doctor_find(doctor, HEALTH_DOUBTFUL, "server", "%s: %s", label, check.warning);
	return check.ok && !fault;
}

static cJSON *make_tryout(void *context, size_t index)
{
	(void)index;
	return json_copy(((struct tryout *)context)->job);
}

static void on_tried(void *context, size_t index, const cJSON *message)
{
	struct tryout *tryout = context;

	(void)index;
	if (str_equal(json_str(message, "type"), "done"))
		doctor_find(tryout->doctor, json_true(message, "ok") ? HEALTH_OK : HEALTH_BROKEN, "tool", "%s: %s",
		            json_str(tryout->job, "model.label"),
		            json_str_or(message, "detail", json_str(message, "error")));
}

static bool try_model(struct doctor *doctor, struct rig *rig, const struct roster *roster, size_t index,
                      struct error *err)
{
	if (!rig->cells || !json_get(rig->cells[0], "image"))
		return fail(err, "the engine and the image must work first");

	const cJSON *image = roster_pi_image(rig, err);
	AUTO_JSON cJSON *job = rig_job(rig, "try", 0, 0);

	if (!image)
		return false;
	json_set(json_get(job, "cell"), "image", json_copy(image));
	json_set(job, "model", roster_job_model(roster, index));
	json_set_str(job, "key", roster->keys[index].value);
	json_set_str(job, "stand_in", key_stand_in(roster->keys[index].value));
	tool_probe_plan(job);
	return pool_run_batch(&(struct batch){ 1, make_tryout, on_tried, &(struct tryout){ doctor, job } }, err);
}

void doctor_examine_models(struct doctor *doctor, struct rig *rig)
{
	AUTO_ROSTER struct roster roster = { .asks_services = true };
	AUTO_PROBLEMS struct problems problems = { 0 };
	AUTO_PROBLEMS struct problems key_problems = { 0 };
	AUTO_ERROR struct error err = { 0 };

	if (!roster_resolve(&roster, rig, &problems, &err))
		doctor_find(doctor, HEALTH_BROKEN, "model", "%s", err.message);
	roster_find_keys(&roster, rig, &key_problems);
	roster_ask_servers(&roster, rig, NULL, &problems);
	STRV_EACH(line, &problems.lines)
		doctor_find(doctor, HEALTH_BAD_INPUT, "model", "%s", line);
	STRV_EACH(line, &key_problems.lines)
		doctor_find(doctor, HEALTH_BAD_INPUT, strstr(line, "key") ? "key" : "model", "%s", line);
	for (size_t i = 0; i < roster.count && !interrupt_signal(); i++) {
		AUTO_ERROR struct error obstacle = { 0 };

		if (roster.keys[i].is_settled && examine_server(doctor, &roster, i) && doctor->tries_models &&
		    !try_model(doctor, rig, &roster, i, &obstacle))
			doctor_find(doctor, HEALTH_BROKEN, "tool", "%s was not tried: %s",
			            json_str(roster.models[i], "label"), obstacle.message);
	}
}
