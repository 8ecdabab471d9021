#ifndef PILAB_SANDBOX_LAUNCH_H
#define PILAB_SANDBOX_LAUNCH_H

/* Starting the user's own Pi with the sandbox extension. */

#include "pilab/base/error.h"
#include "pilab/base/strv.h"

/* Writes the embedded extension, a Pi package, into `dir`. Refuses a folder that holds something else. */
MUST_USE bool sandbox_export(const char *dir, struct error *err);
/* Whether Pi, given these arguments, will want a container. */
bool sandbox_needs_engine(const struct strv *pi_arguments);
/* Takes the project's own folders, such as .venv/bin, out of PATH: an agent may have left a `docker` there. */
void sandbox_clean_search_path(void);
/* Replaces this process with Pi, so it returns only if that fails. */
void sandbox_become_pi(const struct strv *pi_arguments, struct error *err);

#endif
