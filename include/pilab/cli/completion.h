#ifndef PILAB_CLI_COMPLETION_H
#define PILAB_CLI_COMPLETION_H

/*
 * Completion scripts for the NULL-terminated `list`, without its hidden commands; the caller frees them.
 * A value that help calls a|b|c completes to those words, DIR to folders, and FILE or PATH to files.
 */

#include "pilab/cli/command.h"

char *completion_bash(const struct command *const *list);
char *completion_zsh(const struct command *const *list);
char *completion_fish(const struct command *const *list);

#endif
