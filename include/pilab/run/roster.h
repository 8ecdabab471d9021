#ifndef PILAB_RUN_ROSTER_H
#define PILAB_RUN_ROSTER_H

/* An experiment's models, and then its judge: resolved, and with their keys. */

#include "pilab/format/problems.h"
#include "pilab/gateway/keys.h"
#include "pilab/gateway/survey.h"
#include "pilab/run/rig.h"

struct roster {
	cJSON **models; /* borrowed from the rig; the judge, if there is one, is last */
	struct key *keys;
	struct survey *surveys;
	cJSON *catalogue; /* Pi's; NULL unless a model needs it */
	size_t count;
	bool asks_services; /* set by the caller: servers that are not self-hosted are asked about themselves too */
	bool lacks_engine;  /* set by the caller: the models of Pi's catalogue then stay unresolved */
};

#define AUTO_ROSTER AUTO(roster_free)

/* Fails only if Pi's catalogue is needed and cannot be read; what is wrong with a model goes to `problems`. */
MUST_USE bool roster_resolve(struct roster *roster, struct rig *rig, struct problems *problems, struct error *err);
/* Adds a problem for each missing key, and for each model whose cost a money budget could not follow. */
void roster_find_keys(struct roster *roster, const struct rig *rig, struct problems *problems);
/*
 * Asks the server of each model that has its key, and adds a problem for each setting that cannot take effect. `plan`
 * is that of the run that goes on, or NULL.
 */
void roster_ask_servers(struct roster *roster, const struct rig *rig, const cJSON *plan, struct problems *problems);
/* Notes in `plan` the models whose settings are fitted to their servers. */
void roster_note_fitted(const struct roster *roster, const struct rig *rig, cJSON *plan);
/* Why no trial of this model can be fair, by what its server has told; NULL if there is no such reason. */
char *roster_server_fault(const struct roster *roster, size_t index);
/* The model as a job carries it. */
cJSON *roster_job_model(const struct roster *roster, size_t index);
/* The facts of the first of the experiment's images that has Pi, or else of pilab's own. NULL on failure. */
const cJSON *roster_pi_image(struct rig *rig, struct error *err);
void roster_free(struct roster *roster);

#endif
