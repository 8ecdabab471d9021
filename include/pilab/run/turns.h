#ifndef PILAB_RUN_TURNS_H
#define PILAB_RUN_TURNS_H

/* Who may start, work, verify and judge now. Starting and verifying overlap with the `jobs` agents at work. */

#include "pilab/run/pool.h"
#include "pilab/run/queue.h"
#include "pilab/run/roster.h"

/* The `data` of each worker in the pool. */
struct attempt {
	struct ticket *ticket;
	bool is_settled;
	bool awaits_key; /* it has asked for leave to send a request */
};

struct turns {
	struct pool *pool;
	const struct roster *roster;
	size_t jobs;
};

/* Answers every worker whose turn has come. */
void turns_grant(const struct turns *turns);
/* Whether one more worker may start at all; and, with `turns` as its context, one for this model. */
bool turns_have_room(const struct turns *turns);
bool turns_have_room_for(void *turns, size_t model);
size_t turns_count(const struct turns *turns, enum phase phase);

#endif
