#ifndef PILAB_RUN_RIG_H
#define PILAB_RUN_RIG_H

/* An experiment made ready for workers: its files stored, and an image and settings for each task and condition. */

#include "pilab/container/image.h"
#include "pilab/run/stage.h"

struct rig {
	cJSON *experiment; /* owned; the steps below add to it */
	notifier *notify;
	struct stage stage;
	cJSON *bench;  /* {settings, image}: the judge's cell, the same for every trial; NULL with no judge */
	cJSON *images; /* facts, by the name or recipe that they were found for */
	cJSON *host;   /* facts of this machine, if a condition runs Pi on it */
	cJSON **cells; /* {task, condition, settings, image, known_tests}, a task's conditions together */
	cJSON **tasks, **models, **conditions;
	size_t task_count, model_count, condition_count;
};

#define AUTO_RIG AUTO(rig_close)

/* Takes over `experiment`. The other functions follow in this order. */
void rig_init(struct rig *rig, cJSON *experiment, notifier *notify);
/* The facts of the image that `name` names, or of pilab's own for NULL. Borrowed; NULL on failure. */
const cJSON *rig_image(struct rig *rig, const char *name, struct error *err);
/* Needs an open `stage`. Gives each task `files` and a `hash`, and stores the conditions' skills and extensions. */
MUST_USE bool rig_store_files(struct rig *rig, struct error *err);
/* Makes the cells, building images where need be. */
MUST_USE bool rig_find_images(struct rig *rig, struct error *err);
/* Fails unless every condition's agent, and the judge's, is there to be started. */
MUST_USE bool rig_find_agents(struct rig *rig, struct error *err);
/* Whether the experiment has a judge, and a task for it. */
bool rig_needs_judge(const struct rig *rig);
cJSON *rig_cell(const struct rig *rig, size_t task, size_t condition);
/* A worker's job for one cell. */
cJSON *rig_job(const struct rig *rig, const char *kind, size_t task, size_t condition);
void rig_close(struct rig *rig);

#endif
