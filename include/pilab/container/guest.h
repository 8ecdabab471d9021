#ifndef PILAB_CONTAINER_GUEST_H
#define PILAB_CONTAINER_GUEST_H

/* A child whose three streams are ours: a container's client, or for an agent on the host the program itself. */

#include "pilab/base/buf.h"
#include "pilab/container/arguments.h"

/* In seconds. Generous, because on a loaded machine dozens of containers may start at once. */
#define GUEST_LONGEST_START 300

struct guest {
	pid_t pid; /* 0 unless it runs */
	int in, out, err;
	char *container; /* NULL on the host */
	double started;  /* on the wall clock */
	int status;      /* after guest_stop */
	bool forced, client_was_killed;
	struct buf complaints; /* the start of its stderr */
	struct error refusal;  /* why the engine did not remove it, after guest_stop failed */
};

/* What the engine says of a container that ended oddly. */
enum fate {
	FATE_OWN_DOING,
	FATE_OUT_OF_MEMORY,
	FATE_ENGINE, /* it was stopped from outside, never ran, or the engine went away */
};

MUST_USE bool guest_start(struct guest *guest, const struct container *container, struct error *err);
MUST_USE bool guest_start_on_host(struct guest *guest, const char *const *argv, const char *const *env,
                                  struct error *err);
/* Reads its stderr once. False at the end. */
bool guest_read_complaints(struct guest *guest);
/* Ends its input, which every guest takes as the order to go, and uses force if need be. False if it may live on. */
bool guest_stop(struct guest *guest);
/* Asks the engine, since nothing that comes out of a container can be believed. `why` is set for FATE_ENGINE. */
enum fate guest_fate(const struct guest *guest, char **why);
void guest_free(struct guest *guest);

#endif
