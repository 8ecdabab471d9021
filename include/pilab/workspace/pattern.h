#ifndef PILAB_WORKSPACE_PATTERN_H
#define PILAB_WORKSPACE_PATTERN_H

/*
 * Patterns for paths in a tree, as in .gitignore: one without a slash matches a name at any depth, one with a slash
 * starts at the top, and a folder's match covers all that it holds. They take *, ?, [a-z], ** and {a,b}.
 */

#include "pilab/base/strv.h"

/* Appends `pattern`, as several if it has braces. */
void patterns_add(struct strv *patterns, const char *pattern);
/* `path` with a backslash before each of *, ?, [ and \; the caller frees it. */
char *pattern_escape(const char *path);
/* The last pattern that matches decides; one that starts with ! says no. */
bool patterns_match(const struct strv *patterns, const char *path);
/* Whether all that could lie in the folder `path` matches too, so that a walk may skip it. */
bool patterns_cover(const struct strv *patterns, const char *path);

#endif
