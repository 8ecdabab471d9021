#ifndef PILAB_RUN_PLACEMENT_H
#define PILAB_RUN_PLACEMENT_H

/* Where a condition puts an agent and its tools, and with which files. */

#include "pilab/agent/agent.h"
#include "pilab/container/guest.h"
#include "pilab/run/job.h"

enum isolation {
	ISOLATION_CONTAINER,
	ISOLATION_TOOLS, /* the agent on the host, its tools in the container */
	ISOLATION_HOST,
};

struct placement {
	struct job *job;
	const cJSON *model, *condition;
	const char *stand_in_key;
	const char *role;     /* "agent" or "judge" */
	const char *template; /* the folder to copy as the work tree; NULL for an empty one */
	/* The rest is set by placement_prepare. */
	enum isolation isolation;
	char *home; /* holds the two below */
	char *work, *state;
	char *container_name;
	struct container container;            /* unless the isolation is host */
	cJSON *container_launch, *host_launch; /* NULL where nothing runs */
	struct strv host_env;
};

enum isolation isolation_of(const cJSON *condition);
/* Makes the folders, and the launches for relay.cjs. */
MUST_USE bool placement_prepare(struct placement *placement, struct error *err);
MUST_USE bool placement_start_on_host(const struct placement *placement, struct guest *guest, struct error *err);
/* Removes the folders too. */
void placement_free(struct placement *placement);

#endif
