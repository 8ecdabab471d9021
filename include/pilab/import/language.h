#ifndef PILAB_IMPORT_LANGUAGE_H
#define PILAB_IMPORT_LANGUAGE_H

/* How the exercises of each language in Aider's polyglot benchmark become tasks. */

#include "pilab/base/core.h"

struct language {
	const char *name;
	const char *tools;    /* tells the agent what it has */
	const char *verify;   /* also the agent's way to run the tests */
	const char *tests;    /* a pattern: the set's own lists of test files are incomplete */
	const char *unneeded; /* a pattern for files that stay out of the fixture; may be NULL */
	const char *ignore;   /* a pattern for what a build leaves behind; may be NULL */
	const char *sources;  /* a folder in which a solution may add files; may be NULL */
	bool has_image;       /* among the assets, in import/images/NAME/ */
	bool needs_own_name;  /* for its work directory */
	/* A test file's text with its skipped tests turned on; the caller frees it. May be NULL. */
	char *(*enable_tests)(const char *text);
};

/* Ends with a NULL name. */
extern const struct language languages[];

/* Why this exercise of the published set does not pass `pilab check`, or NULL. */
const char *language_known_flaw(const struct language *language, const char *exercise);
/* A Cargo.toml that accepts whichever version of each dependency the image has; the caller frees it. */
char *language_loosen_crates(const char *manifest);

#endif
