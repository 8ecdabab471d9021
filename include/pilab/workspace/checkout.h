#ifndef PILAB_WORKSPACE_CHECKOUT_H
#define PILAB_WORKSPACE_CHECKOUT_H

/* Makes folders of files afresh. Nothing is written through a link or over an existing file. */

#include <sys/types.h>

#include "pilab/workspace/objects.h"

/* All the files of a new folder get one date, so many seconds back that any change is newer. */
#define CHECKOUT_AGE 4

/* Whom new files are given to. NULL leaves them this user's. */
struct owner {
	uid_t uid;
	gid_t gid;
};

/* Writes `tree` into `dir`, which is created if need be and must be empty. */
MUST_USE bool tree_checkout(struct objects *objects, const git_tree *tree, const char *dir, const struct owner *owner,
                            struct error *err);
/* Copies the files, links and folders of `from` into a new folder `to`, sharing blocks where the disk can. */
MUST_USE bool folder_copy(const char *from, const char *to, const struct owner *owner, struct error *err);
/* Creates a folder that only `owner` needs to write to. */
MUST_USE bool folder_create_for(const char *dir, const struct owner *owner, struct error *err);

#endif
