#ifndef PILAB_FORMAT_PROBLEMS_H
#define PILAB_FORMAT_PROBLEMS_H

#include "pilab/base/strv.h"

/* Mistakes in the files that people write, gathered so that all are told at once. Start from { 0 }. */
struct problems {
	struct strv lines; /* file:line:column: what is wrong */
	size_t count;      /* including those past the hundredth, which have no line */
};

#define AUTO_PROBLEMS AUTO(problems_free)

/* `place` is file:line:column. Saying the same thing twice adds one line. */
PRINTF(3, 4) void problems_add(struct problems *problems, const char *place, const char *fmt, ...);
/* Whether so many are known that looking for more is a waste of time. */
bool problems_full(const struct problems *problems);
void problems_free(struct problems *problems);

#endif
