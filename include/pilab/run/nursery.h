#ifndef PILAB_RUN_NURSERY_H
#define PILAB_RUN_NURSERY_H

/*
 * The process that workers are forked from. Loading our libraries costs more than a worker's whole job, so it is done
 * once. The supervisor does not fork them itself, because they would inherit its keys, locks and other workers' links.
 */

#include <sys/types.h>

#include "pilab/base/error.h"

struct nursery {
	pid_t pid; /* 0 until the first worker is asked for */
	int fd;
};

/* Starts a worker at the other end of `link`, where `exit {status}` comes last unless the nursery dies. */
MUST_USE bool nursery_order(struct nursery *nursery, int link, struct error *err);
/* Workers that are still busy go on by themselves. */
void nursery_close(struct nursery *nursery);
/* Takes orders on standard input. Returns true in each worker, with its link in that place, and false at their end. */
bool nursery_serve(void);

#endif
