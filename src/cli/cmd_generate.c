#include "pilab/base/str.h"
#include "pilab/cli/command.h"
#include "pilab/cli/completion.h"
#include "pilab/cli/console.h"
#include "pilab/cli/manual.h"

static const struct {
	const char *name;
	char *(*make)(const struct command *const *list);
} products[] = {
	{ "man", manual_page },
	{ "bash", completion_bash },
	{ "zsh", completion_zsh },
	{ "fish", completion_fish },
};

static int generate(const struct arguments *args)
{
	AUTO_ERROR struct error err = { 0 };

	for (size_t i = 0; i < COUNT(products); i++) {
		if (!str_equal(args->operands.items[0], products[i].name))
			continue;

		AUTO_STR char *text = products[i].make(commands);

		fputs(text, stdout);
		return EXIT_OK;
	}
	fail(&err, "expected %s, got '%s'", args->command->operands, args->operands.items[0]);
	return console_fail(EXIT_USAGE, &err);
}

const struct command command_generate = {
	.name = "generate",
	.operands = "man|bash|zsh|fish",
	.least = 1,
	.most = 1,
	.details = "Prints the man page, or a shell's completions; 'make install' calls it.",
	.examples = WORDS("pilab generate man | man -l -", "source <(pilab generate bash)"),
	.run = generate,
};
