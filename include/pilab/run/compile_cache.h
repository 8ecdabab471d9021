#ifndef PILAB_RUN_COMPILE_CACHE_H
#define PILAB_RUN_COMPILE_CACHE_H

/* Node's compiled code for an image's Pi and npm. It is made by no agent, and mounted read-only. */

#include "pilab/format/json.h"

/* The cache's folder for an image with these facts, or NULL. With `may_warm` it is made if it is missing. */
char *compile_cache_find(const cJSON *facts, bool may_warm);

#endif
