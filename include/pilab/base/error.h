#ifndef PILAB_BASE_ERROR_H
#define PILAB_BASE_ERROR_H

#include "pilab/base/core.h"

/* A function that fails returns false; each layer adds what only it knows; cli/ prints. */
struct error {
	char *message; /* owned; NULL until something fails */
	int errnum;    /* 0 unless the system caused it */
};

#define AUTO_ERROR AUTO(error_clear)

/* Starts an error, or puts context in front of the one in `err`. A NULL `err` discards it. */
PRINTF(2, 3) void error_add(struct error *err, const char *fmt, ...);
void error_add_os(struct error *err, int errnum, const char *verb, const char *object);
void error_clear(struct error *err);

static inline bool error_false(void)
{
	return false;
}

/* Both are false, in a way that compilers and analysers can see. */
#define fail(err, ...) (error_add(err, __VA_ARGS__), error_false())
#define fail_os(err, errnum, verb, object) (error_add_os(err, errnum, verb, object), error_false())

#endif
