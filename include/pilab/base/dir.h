#ifndef PILAB_BASE_DIR_H
#define PILAB_BASE_DIR_H

/* Folders. Whatever walks a tree here follows no link, because agents write these trees. */

#include <stdint.h>
#include <sys/types.h>

#include "pilab/base/error.h"
#include "pilab/base/strv.h"

/* With its parents; an existing folder is fine. */
MUST_USE bool dir_create(const char *path, struct error *err);
/* Opens a folder inside `dir` without following a link, unlocking it if its mode shuts its owner out. -1 otherwise. */
int dir_open_untrusted(int dir, const char *name);
/* Appends the names in a folder, sorted, without "." and "..". */
MUST_USE bool dir_list_fd(int dir, struct strv *names);
MUST_USE bool dir_list(const char *path, struct strv *names, struct error *err);
/* Removes a tree of any depth; a missing one is fine. */
bool dir_remove(const char *path, struct error *err);
/* The disk space of a tree, counting at least a block for each entry. Stops counting once past `enough`. */
uint64_t dir_usage(const char *path, uint64_t enough);
/* Clears the set-user-id and set-group-id bits throughout a tree. */
void dir_disarm(const char *path);
/* Free bytes on the disk that holds `path`; UINT64_MAX if unknown. */
uint64_t dir_free_space(const char *path);

#endif
