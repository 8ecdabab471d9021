#ifndef PILAB_RUNNER_TEXT_REPORT_H
#define PILAB_RUNNER_TEXT_REPORT_H

/* What the readers of reports that are lines of text, and not JUnit, have in common. */

#include "pilab/runner/runner.h"

/* The names of the cases that such a reader makes up for a whole package or program. */
#define TEXT_REPORT_NOT_BUILT "(did not build or load)"
#define TEXT_REPORT_ENDED_EARLY "(ended before its tests did)"

/* Where the cases go. */
struct case_sink {
	test_visitor *visit;
	void *context;
};

/* Calls `visit` for each line, without its end. Very long lines are cut. */
MUST_USE bool text_report_read(int fd, void (*visit)(const char *line, void *context), void *context,
                               struct error *err);
/* Passes a case on, with its names made short and printable. */
void text_report_add(const struct case_sink *sink, const char *file, const char *group, const char *name,
                     enum test_status status);
/* Recognises the made-up cases. */
enum case_kind text_report_classify(const struct test_case *test, const git_tree *tree);

#endif
