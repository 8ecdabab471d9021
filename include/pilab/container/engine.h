#ifndef PILAB_CONTAINER_ENGINE_H
#define PILAB_CONTAINER_ENGINE_H

/* The container engine's command line: `docker`, or the program that PILAB_ENGINE names. */

#include "pilab/base/process.h"

const char *engine_program(void);
bool engine_is_podman(void);
/* Whether PILAB_ROOTLESS says that the engine maps this user to a container's root. */
bool engine_is_rootless(void);
/* Runs the engine with these NULL-terminated arguments; anything but exit 0 fails with the engine's own words. */
MUST_USE bool engine_call(const char *const *arguments, double timeout, struct capture *result, struct error *err);
/* Fails with the cause and the cure unless an engine answers. `version` may be NULL. */
MUST_USE bool engine_check(char **version, struct error *err);
/* Fails if Docker answers, and says other than PILAB_ROOTLESS. Root's plain case is not asked, to save the time. */
MUST_USE bool engine_check_rootless(struct error *err);
/* Whether a line of the engine's stderr is no sign of trouble, such as one about swap limits. */
bool engine_only_warns(const char *line);
/* The line of the engine's stderr that says what went wrong. */
char *engine_complaint(const struct buf *stderr_text);

#endif
