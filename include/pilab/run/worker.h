#ifndef PILAB_RUN_WORKER_H
#define PILAB_RUN_WORKER_H

#include "pilab/base/error.h"

/* Becomes the nursery. Returns true in each worker, whose link is its standard input, and false at the end. */
bool worker_hatch(void);
/* Takes one job from the supervisor on `fd`, does it, and answers. */
MUST_USE bool worker_serve(int fd, struct error *err);

#endif
