#ifndef PILAB_CLI_MANUAL_H
#define PILAB_CLI_MANUAL_H

#include "pilab/cli/command.h"

/* The man page for the NULL-terminated `list`, without its hidden commands; the caller frees it. */
char *manual_page(const struct command *const *list);

#endif
