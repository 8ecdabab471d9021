#include <string.h>

#include "pilab/base/interrupt.h"
#include "pilab/base/str.h"
#include "pilab/gateway/server_check.h"
#include "pilab/run/doctor.h"
#include "pilab/run/roster.h"

static void examine_server(struct doctor *doctor, const cJSON *model, const struct key *key)
{
	const char *label = json_str(model, "label");

	if (json_get(model, "script")) {
		doctor_find(doctor, HEALTH_OK, "model", "%s is scripted", label);
		return;
	}
	doctor_find(doctor, HEALTH_OK, "key", "%s: %s%s", label, key->value ? "from " : "none is sent",
	            key->value ? key->origin : "");

	AUTO(server_check_free) struct server_check check = server_check(model, key->value);

	doctor_find(doctor, check.ok ? HEALTH_OK : HEALTH_BROKEN, "server", "%s: %s", label, check.finding);
	if (check.warning)
		doctor_find(doctor, HEALTH_DOUBTFUL, "server", "%s: %s", label, check.warning);
}

void doctor_examine_models(struct doctor *doctor, struct rig *rig)
{
	AUTO_ROSTER struct roster roster = { 0 };
	AUTO_PROBLEMS struct problems problems = { 0 };
	AUTO_ERROR struct error err = { 0 };

	if (!roster_resolve(&roster, rig, &problems, &err))
		doctor_find(doctor, HEALTH_BROKEN, "model", "%s", err.message);
	roster_find_keys(&roster, rig, &problems);
	STRV_EACH(line, &problems.lines)
		doctor_find(doctor, HEALTH_BAD_INPUT, strstr(line, "key") ? "key" : "model", "%s", line);
	for (size_t i = 0; i < roster.count && !interrupt_signal(); i++)
		if (roster.keys[i].is_settled)
			examine_server(doctor, roster.models[i], &roster.keys[i]);
}
