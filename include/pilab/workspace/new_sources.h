#ifndef PILAB_WORKSPACE_NEW_SOURCES_H
#define PILAB_WORKSPACE_NEW_SOURCES_H

/* Tells a new source file from a new test, where only the name of its folder protects it. */

#include "pilab/workspace/merge.h"

/* Fills `sources`, sorted, with those of `changes->touched` that are new sources. */
void new_sources_find(const struct rules *rules, const git_tree *fixture, const git_tree *work,
                      const struct changes *changes, struct strv *sources);

#endif
