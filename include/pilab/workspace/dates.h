#ifndef PILAB_WORKSPACE_DATES_H
#define PILAB_WORKSPACE_DATES_H

/*
 * A stored tree has no dates, but `make` and its like go by them. From the oldest to the newest, a verifier gets:
 * what the agent may have left ready-built, the unchanged files, new sources, and changed or hidden files.
 */

#include "pilab/workspace/objects.h"

/* Dates the files in which `tree` differs from `fixture`. `dir` is a fresh checkout of `tree`. */
MUST_USE bool dates_set(const char *dir, git_tree *fixture, const git_tree *hidden, git_tree *tree, struct error *err);

#endif
