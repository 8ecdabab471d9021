#ifndef PILAB_RUN_ROSTER_H
#define PILAB_RUN_ROSTER_H

/* An experiment's models, and then its judge: resolved, and with their keys. */

#include "pilab/format/problems.h"
#include "pilab/gateway/keys.h"
#include "pilab/run/rig.h"

struct roster {
	cJSON **models; /* borrowed from the rig; the judge, if there is one, is last */
	struct key *keys;
	size_t count;
	bool lacks_engine; /* set by the caller: the models of Pi's catalogue then stay unresolved */
};

#define AUTO_ROSTER AUTO(roster_free)

/* Fails only if Pi's catalogue is needed and cannot be read; what is wrong with a model goes to `problems`. */
MUST_USE bool roster_resolve(struct roster *roster, struct rig *rig, struct problems *problems, struct error *err);
/* Adds a problem for each missing key, and for each model whose cost a money budget could not follow. */
void roster_find_keys(struct roster *roster, const struct rig *rig, struct problems *problems);
void roster_free(struct roster *roster);

#endif
