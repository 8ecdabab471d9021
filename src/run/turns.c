#include "pilab/run/turns.h"

#include "pilab/base/process.h"

/* Agents that are started before their turn, so that the next one is up when a job falls free. */
enum {
	AHEAD = 2
};

#define ANY_MODEL ((size_t)-1)

static struct attempt *attempt_of(const struct worker *worker)
{
	return worker->data;
}

/* The workers in a phase from `first` to `last`. */
static size_t count(const struct turns *turns, enum phase first, enum phase last, size_t model)
{
	size_t found = 0;

	for (const struct worker *worker = turns->pool->workers; worker; worker = worker->next) {
		const struct attempt *attempt = attempt_of(worker);

		found += !worker->is_done && worker->phase >= first && worker->phase <= last &&
		         (model == ANY_MODEL || attempt->ticket->slot.model == model);
	}
	return found;
}

size_t turns_count(const struct turns *turns, enum phase phase)
{
	return count(turns, phase, phase, ANY_MODEL);
}

static size_t most_parallel(const struct turns *turns, size_t model)
{
	size_t own = json_size(turns->roster->models[model], "max_parallel");

	return own && own < turns->jobs ? own : turns->jobs;
}

/* A job is kept free for an earlier trial that is still starting, so that trials begin in the plan's order. */
static void grant_agents(const struct turns *turns)
{
	size_t taken = turns_count(turns, PHASE_WORKING);

	for (struct worker *worker = turns->pool->workers; worker && taken < turns->jobs; worker = worker->next) {
		const struct attempt *attempt = attempt_of(worker);
		size_t model = attempt->ticket->slot.model;

		if (worker->phase > PHASE_READY || worker->is_cancelled || worker->is_done)
			continue;

		size_t before = count(turns, PHASE_WORKING, PHASE_WORKING, model);

		for (const struct worker *older = turns->pool->workers; older != worker; older = older->next)
			before += !older->is_done && older->phase <= PHASE_READY &&
			          attempt_of(older)->ticket->slot.model == model;
		if (before >= most_parallel(turns, model))
			continue;
		taken++;
		if (worker->phase == PHASE_READY)
			pool_grant(worker);
	}
}

static bool has_turn_after_work(const struct turns *turns, const struct worker *worker)
{
	if (worker->phase == PHASE_TO_VERIFY)
		return turns_count(turns, PHASE_VERIFYING) < pool_verifier_slots(turns->pool);
	return worker->phase == PHASE_TO_JUDGE &&
	       turns_count(turns, PHASE_JUDGING) < most_parallel(turns, turns->roster->count - 1);
}

void turns_grant(const struct turns *turns)
{
	pool_grant_alone(turns->pool);
	if (pool_is_reserved(turns->pool))
		return;
	grant_agents(turns);
	for (struct worker *worker = turns->pool->workers; worker; worker = worker->next)
		if (has_turn_after_work(turns, worker))
			pool_grant(worker);
}

bool turns_have_room(const struct turns *turns)
{
	size_t usable = 0;

	/* Those that wait only for their own model must not keep other models from the free jobs. */
	for (size_t model = 0; model < turns->roster->count; model++) {
		size_t agents = count(turns, PHASE_STARTING, PHASE_WORKING, model), most = most_parallel(turns, model);

		usable += most == turns->jobs || agents < most ? agents : most;
	}
	return !pool_is_reserved(turns->pool) && usable < turns->jobs + AHEAD &&
	       turns_count(turns, PHASE_STARTING) <= engine_info_cpus(&turns->pool->engine) &&
	       count(turns, PHASE_BETWEEN, PHASE_JUDGING, ANY_MODEL) <
	               turns->jobs + 2 * pool_verifier_slots(turns->pool);
}

bool turns_have_room_for(void *turns, size_t model)
{
	return count(turns, PHASE_STARTING, PHASE_WORKING, model) < most_parallel(turns, model) + AHEAD;
}
