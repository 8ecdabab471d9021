#ifndef PILAB_STORE_FOLDER_H
#define PILAB_STORE_FOLDER_H

/* A run's folder: its plan, its lock, and where each trial lives. docs/results.md describes the files. */

#include "pilab/format/json.h"

#define STORE_FORMAT 1

/* One trial that a plan names. The strings are borrowed, and `dir` only for the length of the visit. */
struct planned_trial {
	const char *task, *model, *condition;
	size_t number;
	const char *dir; /* the run's folder as it was given, then the trial's place in it */
};

/* NULL unless `dir` holds a plan in a format that this release reads. */
cJSON *folder_read_plan(const char *dir, struct error *err);
/* As folder_read_plan, with only the names, the trials' numbers and the shard: far smaller for a large plan. */
cJSON *folder_read_outline(const char *dir, struct error *err);
MUST_USE bool folder_write_plan(const char *dir, const cJSON *plan, struct error *err);
bool folder_is_run(const char *dir);
/* Appends `dir` if it is a run's folder, or else the runs' folders up to four levels below it. */
void folder_find_runs(const char *dir, struct strv *runs);
/* The run's folder that holds this trial's folder, as an absolute path; NULL if there is none. */
char *folder_of_trial(const char *trial_dir, struct error *err);
/* A new, empty folder under `parent`, named after the experiment and the time. NULL on failure. */
char *folder_create_unique(const char *parent, const char *name, struct error *err);
/* Takes the lock that keeps two writers apart, until the descriptor is closed. -1 on failure. */
int folder_lock(const char *dir, struct error *err);
/* Marks this process as a worker in `dir` until the descriptor is closed, so that the next writer waits for it. */
int folder_join(const char *dir);
/* Whether `dir` is missing, or holds nothing but what a run leaves that dies before it has a plan. */
bool folder_is_free(const char *dir);
/* A trial's place in a run's folder. Any name is safe, and different names never share a folder. */
char *folder_trial_dir(const char *dir, const char *task, const char *model, const char *condition, size_t number);
void folder_each_trial(const char *dir, const cJSON *plan,
                       void (*visit)(const struct planned_trial *trial, void *context), void *context);

#endif
