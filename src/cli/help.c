#include "pilab/cli/help.h"

#include "pilab/base/str.h"

void help_overview(FILE *out)
{
	fputs("pilab measures which model, prompt or setup makes a coding agent solve your\n"
	      "tasks, how often, and at what cost.\n\n"
	      "Usage: pilab COMMAND [ARGUMENTS]\n\nCommands:\n",
	      out);
	for (const struct command *const *command = commands; *command; command++)
		if ((*command)->summary)
			fprintf(out, "  %-16s %s\n", (*command)->name, (*command)->summary);
	fputs("\nExamples:\n"
	      "  pilab init demo && pilab run demo/experiment.yaml\n"
	      "  pilab run --help\n"
	      "  pilab --version\n\n"
	      "Exit status: 0 done, 1 a gate does not hold, 2 bad usage or input,\n"
	      "3 incomplete, 129, 130 or 143 interrupted.\n",
	      out);
}

static void print_option(FILE *out, const struct option *option)
{
	enum {
		WIDTH = 20
	};
	AUTO_STR char *letter = option->letter ? str_format("-%c, ", option->letter) : str_copy("");
	AUTO_STR char *usage = str_format("%s--%s%s%s", letter, option->name, option->value ? " " : "",
	                                  option->value ? option->value : "");

	if (fprintf(out, "  %-*s", WIDTH, usage) > WIDTH + 2)
		fprintf(out, "\n  %*s", WIDTH, "");
	fprintf(out, " %s\n", option->help);
}

void help_command(FILE *out, const struct command *command)
{
	fprintf(out, "Usage: pilab %s%s%s%s\n\n%s.\n", command->name, command->options ? " [OPTIONS]" : "",
	        *command->operands ? " " : "", command->operands,
	        command->summary ? command->summary : "For pilab's own use");
	if (command->details)
		fprintf(out, "\n%s\n", command->details);
	if (command->options)
		fputs("\nOptions:\n", out);
	for (const struct option *option = command->options; option && option->name; option++)
		print_option(out, option);
	if (command->examples)
		fputs("\nExamples:\n", out);
	for (const char *const *example = command->examples; example && *example; example++)
		fprintf(out, "  %s\n", *example);
}
