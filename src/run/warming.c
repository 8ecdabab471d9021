#include "pilab/run/warming.h"

#include "pilab/base/interrupt.h"
#include "pilab/base/str.h"
#include "pilab/run/compile_cache.h"

void warming_start(struct pool *pool, const struct rig *rig, size_t trials)
{
	AUTO_JSON cJSON *job = stage_job(&rig->stage, "warm");
	cJSON *due = json_set_array(job, "images");
	size_t all = rig->task_count * rig->condition_count;

	JSON_EACH(facts, rig->images) {
		size_t cells = 0;

		for (size_t i = 0; i < all; i++)
			cells += str_equal(json_str(rig->cells[i], "image.id"), json_str(facts, "id"));
		if (cells && !json_find(due, "id", json_str(facts, "id")) &&
		    compile_cache_is_due(facts, trials * cells / all))
			json_push(due, json_copy(facts));
	}
	if (json_count(due))
		pool_start(pool, take_json(&job), NULL);
}

void warming_wait(struct pool *pool)
{
	while (pool->workers && !interrupt_signal())
		pool_poll(pool, 100);
}
