#ifndef PILAB_CONTAINER_LEASE_H
#define PILAB_CONTAINER_LEASE_H

/*
 * A running pilab's claim on its containers, images and temporary files: a private folder with a lock in it. Once
 * nobody holds the lock, whatever the lease names is a leftover.
 */

#include "pilab/container/arguments.h"

#define STAGE_PREFIX ".stage-"

struct lease {
	char *dir;   /* short enough for sockets; its name is the lease's id */
	char *stage; /* for the files that containers mount */
	int lock;
	struct strv holds; /* on images */
};

/* The stage is made inside `home`, which the engine must be able to see. */
MUST_USE bool lease_take(struct lease *lease, const char *home, struct error *err);
/* Holds the lease in `dir` too, until this process ends. */
void lease_share(const char *dir);
/* Keeps the image on the engine until the lease is released, whatever becomes of its names. */
MUST_USE bool lease_hold_image(struct lease *lease, const char *image_id, struct error *err);
/* Removes the holds and the folders, unless a worker still holds the lease. Safe on one that was never taken. */
void lease_release(struct lease *lease);
void lease_label(struct container *container, const char *dir);
/* Removes the folders of this user's dead leases, and appends a line for each. */
MUST_USE bool leases_sweep_folders(struct strv *removed, struct error *err);
/* Removes every stage in `home`, for a caller that knows it is alone there. Their leases may be on another machine. */
void leases_sweep_stages(const char *home);
/* Removes the containers and holds of dead leases on this machine, and appends a line for each. */
bool leases_sweep_engine(struct strv *removed, struct error *err);

#endif
