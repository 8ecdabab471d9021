#ifndef PILAB_GATEWAY_SERVER_CHECK_H
#define PILAB_GATEWAY_SERVER_CHECK_H

#include "pilab/format/json.h"

struct server_check {
	bool ok;
	char *finding; /* with its cure, if it is not ok */
	char *warning; /* may be NULL */
};

/* Asks a model's server for its list of models, which costs nothing. `model` is resolved, and `key` may be NULL. */
struct server_check server_check(const cJSON *model, const char *key);
void server_check_free(struct server_check *check);

#endif
