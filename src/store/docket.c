#include "pilab/store/docket.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "pilab/base/str.h"
#include "pilab/store/folder.h"

struct gathering {
	struct docket *docket;
	const cJSON *plan;
};

static void add_trial(const struct planned_trial *trial, void *context)
{
	const struct gathering *gathering = context;
	struct docket *docket = gathering->docket;
	const cJSON *task = json_find(json_get(gathering->plan, "tasks"), "name", trial->task);
	AUTO_ERROR struct error err = { 0 };

	if (!json_str(task, "rubric"))
		return;

	AUTO_JSON cJSON *result = result_read(trial->dir, &err);

	if (!result && err.errnum != ENOENT)
		strv_add(&docket->unreadable, err.message);
	if (!review_decides(result))
		return;
	docket->items = mem_grow(docket->items, docket->count, sizeof(struct hearing));
	docket->items[docket->count++] =
	        (struct hearing){ str_copy(trial->dir), task, take_json(&result), str_random(16) };
}

static int by_lot(const void *a, const void *b)
{
	return strcmp(((const struct hearing *)a)->lot, ((const struct hearing *)b)->lot);
}

static bool take_lock(struct docket *docket, const char *dir, struct error *err)
{
	int lock = folder_lock(dir, err);

	if (lock < 0)
		return false;
	docket->locks = mem_grow(docket->locks, docket->lock_count, sizeof(int));
	docket->locks[docket->lock_count++] = lock;
	return true;
}

bool docket_add_run(struct docket *docket, const char *dir, bool locks, struct error *err)
{
	cJSON *plan = !locks || take_lock(docket, dir, err) ? folder_read_plan(dir, err) : NULL;

	if (!plan)
		return false;
	if (!docket->plans)
		docket->plans = cJSON_CreateArray();
	json_push(docket->plans, plan);
	folder_each_trial(dir, plan, add_trial, &(struct gathering){ docket, plan });
	if (docket->count)
		qsort(docket->items, docket->count, sizeof(struct hearing), by_lot);
	return true;
}

bool hearing_decide(struct hearing *hearing, enum verdict verdict, const char *note, struct error *err)
{
	AUTO_JSON cJSON *decided = json_copy(hearing->result);

	review_by_person(decided, json_str(hearing->task, "rubric"), verdict, note);
	if (!result_write(hearing->dir, decided, err))
		return false;
	drop_json(&hearing->result);
	hearing->result = take_json(&decided);
	return true;
}

static bool is_decided_twice(const struct hearing *hearing)
{
	return review_verdict(hearing->result, "person") != VERDICT_PENDING &&
	       review_verdict(hearing->result, "judge") != VERDICT_PENDING;
}

bool hearing_is_disputed(const struct hearing *hearing)
{
	return is_decided_twice(hearing) &&
	       review_verdict(hearing->result, "person") != review_verdict(hearing->result, "judge");
}

struct agreement docket_agreement(const struct docket *docket)
{
	struct agreement agreement = { 0 };

	for (size_t i = 0; i < docket->count; i++) {
		const struct hearing *hearing = &docket->items[i];

		if (!hearing_is_disputed(hearing))
			agreement.same += is_decided_twice(hearing);
		else if (review_verdict(hearing->result, "judge") == VERDICT_PASS)
			agreement.only_judge_passes++;
		else
			agreement.only_person_passes++;
	}
	return agreement;
}

size_t docket_pending(const struct docket *docket)
{
	size_t count = 0;

	for (size_t i = 0; i < docket->count; i++)
		count += result_verdict(docket->items[i].result) == VERDICT_PENDING;
	return count;
}

void docket_free(struct docket *docket)
{
	for (size_t i = 0; i < docket->count; i++) {
		free(docket->items[i].dir);
		free(docket->items[i].lot);
		drop_json(&docket->items[i].result);
	}
	for (size_t i = 0; i < docket->lock_count; i++)
		drop_fd(&docket->locks[i]);
	free(docket->items);
	free(docket->locks);
	drop_json(&docket->plans);
	strv_free(&docket->unreadable);
	*docket = (struct docket){ 0 };
}
