#ifndef PILAB_WORKSPACE_RULES_H
#define PILAB_WORKSPACE_RULES_H

/* Which of an agent's changes count. */

#include "pilab/format/json.h"
#include "pilab/workspace/objects.h"

struct rules {
	struct strv editable; /* empty: everything */
	struct strv protect, ignore;
};

#define AUTO_RULES AUTO(rules_free)

/* From a task's `editable`, `protect`, `ignore` and `verify`, with defaults that suit its files. */
void rules_init(struct rules *rules, const cJSON *task, const git_tree *fixture, const git_tree *solution);
void rules_free(struct rules *rules);
/* Appends the patterns for the usual names of test files and their folders. */
void rules_add_tests(struct strv *patterns);

#endif
