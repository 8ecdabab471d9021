#ifndef PILAB_IMPORT_POLYGLOT_H
#define PILAB_IMPORT_POLYGLOT_H

/* Turns a checkout of Aider's polyglot benchmark into a folder of tasks, with their images and an experiment. */

#include "pilab/base/error.h"
#include "pilab/base/strv.h"

/* The folder, inside the output, for tasks that are known to be unsound. The experiment does not run them. */
#define POLYGLOT_ASIDE "set-aside"

struct polyglot {
	const char *source, *out;
	struct strv languages; /* empty: all that the source has */
	bool hide_tests;
	size_t imported;                 /* set, as are these: */
	struct strv set_aside, left_out; /* "name: why" */
};

#define AUTO_POLYGLOT AUTO(polyglot_free)

/* A failure leaves no task behind. */
MUST_USE bool polyglot_import(struct polyglot *import, struct error *err);
void polyglot_free(struct polyglot *import);

#endif
