#ifndef PILAB_RUN_COMPILE_CACHE_H
#define PILAB_RUN_COMPILE_CACHE_H

/*
 * What makes an image's Node start sooner: the compiled code of Pi and npm, and a start-up snapshot if that Node was
 * built without one. It is made by no agent, and mounted read-only.
 */

#include "pilab/run/job.h"

/* Counts these trials towards the image with these facts. True if it has no cache, and by now would gain by one. */
bool compile_cache_is_due(const cJSON *facts, size_t trials);
/* A worker's job: makes the cache for the facts in `images`. A failure only leaves it unmade. */
cJSON *compile_cache_warm(struct job *job);
/* Has a job use the cache of its cell's image, if there is one. */
void compile_cache_apply(cJSON *job);

#endif
