#ifndef PILAB_RUNNER_JOURNAL_H
#define PILAB_RUNNER_JOURNAL_H

/*
 * The report that pilab's own hooks write from inside a runner: JSON Lines, each with an `event`. A run of tests is
 * "begin", a "test" (with `file`, `group`, `name` and `status`) for each, and "end".
 */

#include "pilab/format/json.h"
#include "pilab/format/junit.h"

/* Fails if a run never ended. */
MUST_USE bool journal_read(int fd, test_visitor *visit, void *context, struct error *err);
/* Calls `visit` for each line that is a JSON value, in bounded memory. */
MUST_USE bool journal_read_lines(int fd, void (*visit)(const cJSON *line, void *context), void *context,
                                 struct error *err);
/* The string `key` as one line of bounded length, which the caller frees. Never NULL. */
char *journal_text(const cJSON *line, const char *key);

#endif
