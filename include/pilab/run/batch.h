#ifndef PILAB_RUN_BATCH_H
#define PILAB_RUN_BATCH_H

/*
 * The shards of one experiment in a shared folder, and the Slurm array that runs them:
 *
 *   job.sh, job.id   the script; and the job, while it may be in the queue
 *   shard-I/         a run's folder, with shard-I.log and shard-I.exit beside it
 */

#include "pilab/run/plan.h"

struct batch {
	const struct rig *rig; /* borrowed */
	size_t count;          /* of shards */
	char *dir;
	int lock;
	char *job; /* NULL unless an array may be in the queue */
	size_t *missing;
	size_t missing_count;
};

/* Set `rig` and `count` first. Locks `out`, or a new folder under runs/ for NULL, and reads an earlier `job`. */
MUST_USE bool batch_open(struct batch *batch, const char *out, struct error *err);
/* Fails if the folder holds another number of shards, or trials of tasks, models or conditions that have changed. */
MUST_USE bool batch_check_resume(const struct batch *batch, struct error *err);
/* Lists in `missing` the shards that have not begun, or have a trial left to run. */
void batch_find_missing(struct batch *batch);
/* Submits the missing shards: each runs `command` with its --shard and --out. `at_once` is 0 for no limit. */
MUST_USE bool batch_submit(struct batch *batch, const struct strv *command, size_t at_once, const struct strv *options,
                           struct error *err);
/* For when the array has left the queue. */
void batch_forget_job(struct batch *batch);
/* The exit status of a shard's latest run; -1 if it was killed or never began. */
int batch_shard_status(const struct batch *batch, size_t index);
char *batch_shard_log(const struct batch *batch, size_t index);
void batch_close(struct batch *batch);

#endif
