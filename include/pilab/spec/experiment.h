#ifndef PILAB_SPEC_EXPERIMENT_H
#define PILAB_SPEC_EXPERIMENT_H

#include "pilab/format/json.h"
#include "pilab/format/problems.h"

enum {
	MOST_JOBS = 64,
	MOST_TRIALS = 10000,
	MOST_PLANNED_TRIALS = 100000
};

/*
 * An experiment is JSON with the keys of the file, and `file`, its absolute path. It always has `name`, `trials`,
 * `jobs`, `retries`, `tasks`, `models` and `conditions`. NULL if there is any problem.
 */
cJSON *experiment_load(const char *path, struct problems *problems);
/* An experiment of one task, with no model: enough to check it. Takes over `task`. */
cJSON *experiment_of_task(cJSON *task);
/* Keeps the `list` items ("tasks", …) whose name equals or matches one of `patterns`; no patterns keep all. */
MUST_USE bool experiment_filter(cJSON *experiment, const char *list, const struct strv *patterns, struct error *err);
/* The key that names the items of `list`. */
const char *experiment_name_key(const char *list);
/* Fails if the plan would pass MOST_PLANNED_TRIALS. */
MUST_USE bool experiment_check_size(const cJSON *experiment, struct error *err);

#endif
