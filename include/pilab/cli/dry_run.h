#ifndef PILAB_CLI_DRY_RUN_H
#define PILAB_CLI_DRY_RUN_H

#include "pilab/run/plan.h"

/* Prints what a run would do. */
void dry_run_print(const struct rig *rig, const struct slots *slots, struct shard shard, bool as_json);

#endif
