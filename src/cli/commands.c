#include "pilab/cli/command.h"

/* Each is defined in the cmd_*.c file of its name. */
extern const struct command command_init;

extern const struct command command_report;
extern const struct command command_compare;
extern const struct command command_show;
extern const struct command command_sandbox;
extern const struct command command_sandbox_keeper;

extern const struct command command_image_build;
extern const struct command command_generate;

/* clang-format off */
const struct command *const commands[] = {
	&command_init,
	&command_report,
	&command_compare,
	&command_show,
	&command_sandbox,
	&command_sandbox_keeper,
	&command_image_build,
	&command_generate,
	NULL,
};
/* clang-format on */
