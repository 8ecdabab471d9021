#ifndef PILAB_CLI_COMMAND_H
#define PILAB_CLI_COMMAND_H

/* One table for each command gives its parser, its help, the man page and the completions. */

#include "pilab/base/error.h"
#include "pilab/base/strv.h"

enum exit_code {
	EXIT_OK = 0,
	EXIT_GATE = 1,       /* a gate does not hold */
	EXIT_USAGE = 2,      /* bad usage, file or task; no model was called */
	EXIT_INCOMPLETE = 3, /* ERROR trials remain, or the engine or image is missing */
};

#define ANY_NUMBER ((size_t)-1)

struct option {
	const char *name;  /* without the dashes */
	const char *value; /* what help calls its value, with choices written as a|b|c; NULL for a switch */
	const char *help;
	char letter; /* of the short form, or 0 */
};

struct arguments;

struct command {
	const char *name;             /* one word, or two as in "image build" */
	const char *operands;         /* as help shows them */
	size_t least, most;           /* how many operands it takes */
	bool passes_rest;             /* what follows "--" is for another program */
	const char *summary;          /* one line; NULL hides the command */
	const char *details;          /* wrapped at 80 columns; may be NULL */
	const char *const *examples;  /* NULL-terminated */
	const struct option *options; /* ends with a NULL name; may be NULL */
	int (*run)(const struct arguments *args);
};

struct arguments {
	const struct command *command;
	struct strv operands, rest;
	struct strv names, values; /* of the options given, in step */
	bool wants_help;
};

/* NULL-terminated, in the order of the help. */
extern const struct command *const commands[];

MUST_USE bool arguments_parse(struct arguments *args, const struct command *command, char **words, struct error *err);
void arguments_free(struct arguments *args);
bool arguments_has(const struct arguments *args, const char *name);
/* The last value given, or NULL. */
const char *arguments_value(const struct arguments *args, const char *name);
void arguments_values(const struct arguments *args, const char *name, struct strv *values);
/* These leave the target as it is when the option is absent. */
MUST_USE bool arguments_count(const struct arguments *args, const char *name, size_t least, size_t most, size_t *count,
                              struct error *err);
MUST_USE bool arguments_rate(const struct arguments *args, const char *name, double *rate, struct error *err);

#endif
