#ifndef PILAB_IMPORT_HISTORY_H
#define PILAB_IMPORT_HISTORY_H

/* Finding commits in a user's repository. */

#include "pilab/base/strv.h"
#include "pilab/workspace/objects.h"

#define AUTO_COMMIT AUTO(drop_commit)

/* Whether `revisions` is written as A..B. */
bool history_is_range(const char *revisions);
/* Appends the ids of a range's commits, or of one commit and its ancestors: newest first, and at most `most`. */
MUST_USE bool history_list(struct objects *repository, const char *revisions, size_t most, struct strv *ids,
                           struct error *err);
/* NULL on failure. */
git_commit *history_find(struct objects *repository, const char *revision, struct error *err);
/* Its only parent; or NULL, and why there is no such thing. */
git_commit *history_parent(const git_commit *commit, struct error *err);
void drop_commit(git_commit **commit);

#endif
