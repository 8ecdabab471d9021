#ifndef PILAB_RUN_WARMING_H
#define PILAB_RUN_WARMING_H

/* The making of a run's missing compile caches, which goes on beside the check of its tasks. */

#include "pilab/run/pool.h"
#include "pilab/run/rig.h"

/* Starts a worker in the empty `pool` if any image gains by a cache in a run of so many trials. */
void warming_start(struct pool *pool, const struct rig *rig, size_t trials);
/* Waits for it, unless the run is interrupted. */
void warming_wait(struct pool *pool);

#endif
