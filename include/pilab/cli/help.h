#ifndef PILAB_CLI_HELP_H
#define PILAB_CLI_HELP_H

#include <stdio.h>

#include "pilab/cli/command.h"

void help_overview(FILE *out);
void help_command(FILE *out, const struct command *command);

#endif
