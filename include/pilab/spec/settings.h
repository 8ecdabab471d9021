#ifndef PILAB_SPEC_SETTINGS_H
#define PILAB_SPEC_SETTINGS_H

/* What a trial runs under. The experiment sets it, a task overrides that, and a condition overrides both. */

#include "pilab/spec/schema.h"

/* image, timeout, size and limits */
extern const struct field settings_fields[];

/* The settings of one task under one condition, with every default filled in. */
cJSON *settings_resolve(const cJSON *experiment, const cJSON *task, const cJSON *condition);

#endif
