#ifndef PILAB_IMPORT_FIX_H
#define PILAB_IMPORT_FIX_H

/* One commit as a task: its parent is the fixture, its changes to tests are hidden, and the rest is the solution. */

#include "pilab/base/strv.h"
#include "pilab/workspace/objects.h"

/* What a task's folder is made of. */
#define FIX_PARTS WORDS("task.yaml", "prompt.md", "fixture", "hidden", "solution")

/* What the user chose for every commit. */
struct fix_settings {
	const char *verify;     /* {tests} stands for the test files that the commit adds or changes */
	const char *image;      /* may be NULL */
	const char *dockerfile; /* an absolute path; may be NULL */
	struct strv tests;      /* patterns for test files, after the usual ones */
};

struct fix_changes {
	struct strv written, deleted; /* paths */
};

struct fix {
	const struct fix_settings *settings;
	struct objects *repository;
	char *id, *name, *message; /* the name suits a folder */
	git_tree *before, *after;
	struct fix_changes hidden, solution;
	struct strv tests;    /* those of the hidden paths that are tests, and not their runner's settings */
	struct strv warnings; /* what the task lacks or does otherwise than one might think */
};

#define AUTO_FIX AUTO(fix_free)

/* Fails with the reason why the commit cannot become a task. Sets `id` and `name` first, if there is such a commit. */
MUST_USE bool fix_read(struct fix *fix, struct objects *repository, const char *revision,
                       const struct fix_settings *settings, struct error *err);
/* `dir` must hold none of FIX_PARTS, and holds none after a failure. */
MUST_USE bool fix_write(const struct fix *fix, const char *dir, struct error *err);
void fix_free(struct fix *fix);

#endif
