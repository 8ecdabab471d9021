#include "pilab/cli/manual.h"

#include <string.h>

#include "pilab/base/asset.h"
#include "pilab/base/str.h"
#include "pilab/base/utf8.h"

/* Appends text that roff prints as it stands. */
static void add_text(struct buf *page, const char *text)
{
	for (const char *end = text + strlen(text); text < end;) {
		bool starts_line = !page->size || page->data[page->size - 1] == '\n';
		uint32_t code;
		size_t length = utf8_decode(text, (size_t)(end - text), &code);

		text += length ? length : 1;
		if (starts_line && code == '\n')
			buf_add_str(page, ".PP\n");
		else if (starts_line && code == '.')
			buf_add_str(page, "\\&.");
		else if (code == '\'')
			buf_add_str(page, "\\(aq");
		else if (code == '\\')
			buf_add_str(page, "\\e");
		else if (code == '-')
			buf_add_str(page, "\\-");
		else if (code >= 0x80)
			buf_format(page, "\\[u%04X]", code);
		else
			buf_add_char(page, (char)code);
	}
}

static void add_between(struct buf *page, const char *before, const char *text, const char *after)
{
	buf_add_str(page, before);
	add_text(page, text);
	buf_add_str(page, after);
}

static void add_option(struct buf *page, const struct option *option)
{
	buf_add_str(page, ".TP\n");
	if (option->letter)
		buf_format(page, "\\fB\\-%c\\fR, ", option->letter);
	add_between(page, "\\fB\\-\\-", option->name, "\\fR");
	if (option->value)
		add_between(page, " \\fI", option->value, "\\fR");
	add_between(page, "\n", option->help, "\n");
}

static void add_command(struct buf *page, const struct command *command)
{
	add_between(page, ".SS pilab ", command->name, command->options ? " [OPTIONS]" : "");
	add_between(page, *command->operands ? " " : "", command->operands, "\n");
	add_between(page, "", command->summary, ".\n");
	if (command->details)
		add_between(page, ".PP\n", command->details, "\n");
	for (const struct option *option = command->options; option && option->name; option++)
		add_option(page, option);
	if (!command->examples)
		return;
	buf_add_str(page, ".PP\nExamples:\n.RS\n.nf\n");
	for (const char *const *example = command->examples; *example; example++)
		add_between(page, "", *example, "\n");
	buf_add_str(page, ".fi\n.RE\n");
}

char *manual_page(const struct command *const *list)
{
	AUTO_BUF struct buf sections = { 0 };
	AUTO_STR char *frame = str_replace(asset_text("cli/templates/pilab.1"), "@VERSION@", PILAB_VERSION);

	for (; *list; list++)
		if ((*list)->summary)
			add_command(&sections, *list);
	return str_replace(frame, "@COMMANDS@\n", buf_str(&sections));
}
