#ifndef PILAB_WORKSPACE_TEMPLATE_H
#define PILAB_WORKSPACE_TEMPLATE_H

#include "pilab/workspace/objects.h"

/*
 * Writes into `dir` what each trial of a task starts from: the fixture, in a repository with that one commit. The
 * repository is the agent's to spoil, and pilab never opens a copy of it.
 */
MUST_USE bool template_create(struct objects *objects, const git_tree *fixture, const char *dir, struct error *err);
/* Writes only its `.git`. */
MUST_USE bool template_create_repository(struct objects *objects, const git_tree *fixture, const char *dir,
                                         struct error *err);

#endif
