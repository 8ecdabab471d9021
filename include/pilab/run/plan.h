#ifndef PILAB_RUN_PLAN_H
#define PILAB_RUN_PLAN_H

/* Which trials a run holds, and in which order they go. */

#include "pilab/run/rig.h"

enum {
	MOST_SHARDS = 10000
};

struct shard {
	size_t index, count; /* from 1; 1 of 1 for a whole run */
};

/* Indexes into a rig. */
struct slot {
	size_t task, model, condition, number;
};

struct slots {
	struct slot *items;
	size_t count;
};

#define AUTO_SLOTS AUTO(slots_free)

/* Reads I/N. */
MUST_USE bool shard_parse(const char *text, struct shard *shard, struct error *err);
/* The experiment's trials in this shard. Trial 1 of every arm comes before trial 2, so a stopped run is balanced. */
void plan_slots(const struct rig *rig, struct shard shard, struct slots *slots);
/* Fails, naming each change, if trials already decided in `dir` were made under other tasks, models or conditions. */
MUST_USE bool plan_check_resume(const cJSON *plan, const char *dir, const struct rig *rig, struct shard shard,
                                struct error *err);
/* Adds the rig and `slots` to `plan`, which is {} for a new run; and to `slots`, what the plan already had for them. */
void plan_extend(cJSON *plan, const char *dir, const struct rig *rig, struct shard shard, struct slots *slots);
/* Adds `item`, which it takes over, to one of the plan's lists, in place of the one with its name. */
void plan_put(cJSON *plan, const char *list, cJSON *item);
cJSON *plan_cell(const cJSON *plan, const char *task, const char *model, const char *condition);
/* False if the rig lacks one of them, as after a filter; that index is then the rig's count. */
bool slot_locate(struct slot *slot, const struct rig *rig, const char *task, const char *model, const char *condition);
void slots_add(struct slots *slots, struct slot slot);
char *slot_dir(const struct slot *slot, const struct rig *rig, const char *dir);
void slots_free(struct slots *slots);

#endif
