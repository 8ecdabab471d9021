#ifndef PILAB_SPEC_TASK_H
#define PILAB_SPEC_TASK_H

#include "pilab/spec/schema.h"

/*
 * A task is JSON with the keys of task.yaml, where `prompt` and `rubric` are always the text, and `fixture`, `hidden`,
 * `solution` and `dockerfile` are absolute paths. `at` is where it was named.
 */

enum {
	MOST_TASKS = 5000
};

/* One item of `tasks`: a folder, a glob of folders, or the keys themselves. Gives a list of tasks. */
field_reader read_tasks;
/* Whether `path` is a task's folder or file, and so not an experiment's. */
bool task_is_at(const char *path);
/* The task in the folder `dir`; NULL after adding a problem. `asked_at` is the place that named it. */
cJSON *task_load(const char *dir, const char *asked_at, struct problems *problems);

#endif
