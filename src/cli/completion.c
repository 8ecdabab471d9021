#include "pilab/cli/completion.h"

#include <string.h>

#include "pilab/base/asset.h"
#include "pilab/base/buf.h"
#include "pilab/base/str.h"

enum offer {
	OFFER_NOTHING,
	OFFER_FILES,
	OFFER_FOLDERS,
	OFFER_CHOICES,
};

/* The words that may follow `before`, which is empty at the top or the first word of names such as "image build". */
struct menu {
	const char *before;
	struct strv words, summaries;
};

struct shell {
	const char *template, *marker;
	void (*add_menu)(struct buf *out, const struct menu *menu);
	void (*add_command)(struct buf *out, const struct command *command);
};

static enum offer value_offer(const char *value)
{
	if (strchr(value, '|'))
		return OFFER_CHOICES;
	if (strstr(value, "DIR"))
		return OFFER_FOLDERS;
	return strstr(value, "FILE") || strstr(value, "PATH") ? OFFER_FILES : OFFER_NOTHING;
}

static enum offer operand_offer(const struct command *command)
{
	if (!command->most)
		return OFFER_NOTHING;
	return strstr(command->operands, "DIR") && !strchr(command->operands, ' ') ? OFFER_FOLDERS : OFFER_FILES;
}

/* Appends `text` for use between single quotes, with a backslash before each of `special`. */
static void add_escaped(struct buf *out, const char *text, const char *special)
{
	for (; *text; text++) {
		if (*text == '\'')
			buf_add_str(out, "'\\''");
		else
			buf_format(out, "%s%c", strchr(special, *text) ? "\\" : "", *text == '\n' ? ' ' : *text);
	}
}

/* `actions` is indexed by offer; the last two go before and after the choices. */
static void add_action(struct buf *out, const char *const *actions, enum offer offer, const char *value)
{
	buf_add_str(out, actions[offer]);
	if (offer != OFFER_CHOICES)
		return;

	AUTO_STR char *choices = str_replace(value, "|", " ");

	buf_format(out, "%s%s", choices, actions[OFFER_CHOICES + 1]);
}

static void bash_menu(struct buf *out, const struct menu *menu)
{
	AUTO_STR char *words = strv_join(&menu->words, " ");

	buf_format(out, "\t'%s ') options='--help%s' offer=(-W '%s') ;;\n", menu->before,
	           *menu->before ? "" : " --version", words);
}

static void bash_command(struct buf *out, const struct command *command)
{
	static const char *const actions[] = { "", "-f", "-d", "-W '", "'" };

	buf_format(out, "\t'%s '*)\n\t\toptions='", command->name);
	for (const struct option *option = command->options; option && option->name; option++)
		buf_format(out, "--%s ", option->name);
	buf_add_str(out, "--help'\n\t\tcase $previous in\n");
	for (const struct option *option = command->options; option && option->name; option++) {
		if (!option->value)
			continue;
		buf_format(out, "\t\t--%s", option->name);
		if (option->letter)
			buf_format(out, " | -%c", option->letter);
		buf_add_str(out, ") offer=(");
		add_action(out, actions, value_offer(option->value), option->value);
		buf_add_str(out, ") ;;\n");
	}
	buf_format(out, "\t\t*) offer=(%s) ;;\n\t\tesac\n\t\t;;\n", actions[operand_offer(command)]);
}

static void zsh_menu(struct buf *out, const struct menu *menu)
{
	buf_format(out, "('%s ')\n\tnames=(\n", menu->before);
	for (size_t i = 0; i < menu->words.count; i++) {
		buf_format(out, "\t\t'%s:", menu->words.items[i]);
		add_escaped(out, menu->summaries.items[i], "\\");
		buf_add_str(out, "'\n");
	}
	buf_format(out, "\t)\n\t[[ $PREFIX != -* ]] || names=(--help%s)\n\t_describe command names\n\t;;\n",
	           *menu->before ? "" : " --version");
}

static void zsh_command(struct buf *out, const struct command *command)
{
	static const char *const actions[] = { " ", "_files", "_files -/", "(", ")" };
	int words = strchr(command->name, ' ') ? 2 : 1;

	buf_format(out, "('%s '*)\n\tshift %d words\n\t(( CURRENT -= %d ))\n\t_arguments -S", command->name, words,
	           words);
	for (const struct option *option = command->options; option && option->name; option++) {
		buf_format(out, " \\\n\t\t'*'%s--%s%s", option->letter ? "{" : "", option->name,
		           option->value ? "=" : "");
		if (option->letter)
			buf_format(out, ",-%c%s}", option->letter, option->value ? "+" : "");
		buf_add_str(out, "'[");
		add_escaped(out, option->help, "\\[]");
		buf_add_char(out, ']');
		if (option->value) {
			buf_add_char(out, ':');
			add_escaped(out, option->value, "\\:");
			buf_add_char(out, ':');
			add_action(out, actions, value_offer(option->value), option->value);
		}
		buf_add_char(out, '\'');
	}
	if (command->most)
		buf_format(out, " \\\n\t\t'*:operand:%s'", actions[operand_offer(command)]);
	buf_add_str(out, " \\\n\t\t'--help[show the help]'\n\t;;\n");
}

static void fish_description(struct buf *out, const char *text)
{
	buf_add_str(out, " -d '");
	add_escaped(out, text, "\\");
	buf_add_str(out, "'\n");
}

static void fish_menu(struct buf *out, const struct menu *menu)
{
	for (size_t i = 0; i < menu->words.count; i++) {
		buf_format(out, "complete -c pilab -n '__pilab_after \"%s \"' -a %s", menu->before,
		           menu->words.items[i]);
		fish_description(out, menu->summaries.items[i]);
	}
}

static void fish_command(struct buf *out, const struct command *command)
{
	static const char *const actions[] = { "", " -F", " -a '(__fish_complete_directories)'", " -a '", "'" };
	AUTO_STR char *start = str_format("complete -c pilab -n '__pilab_after \"%s *\"'", command->name);

	if (command->most)
		buf_format(out, "%s%s\n", start, actions[operand_offer(command)]);
	for (const struct option *option = command->options; option && option->name; option++) {
		buf_format(out, "%s -l %s", start, option->name);
		if (option->letter)
			buf_format(out, " -s %c", option->letter);
		if (option->value) {
			buf_add_str(out, value_offer(option->value) == OFFER_FILES ? " -r" : " -x");
			add_action(out, actions, value_offer(option->value), option->value);
		}
		fish_description(out, option->help);
	}
}

static void add_menu(struct buf *out, const struct shell *shell, const struct command *const *list, const char *before)
{
	AUTO_STR char *prefix = str_format("%s%s", before, *before ? " " : "");
	struct menu menu = { .before = before };

	for (; *list; list++) {
		if (!(*list)->summary || !str_starts((*list)->name, prefix))
			continue;

		const char *rest = (*list)->name + strlen(prefix);
		AUTO_STR char *word = str_copy_n(rest, strcspn(rest, " "));

		if (strv_has(&menu.words, word))
			continue;
		strv_add(&menu.words, word);
		strv_add(&menu.summaries, (*list)->summary);
	}
	shell->add_menu(out, &menu);
	strv_free(&menu.words);
	strv_free(&menu.summaries);
}

static char *script(const struct shell *shell, const struct command *const *list)
{
	AUTO_BUF struct buf out = { 0 };
	AUTO_STRV struct strv families = { 0 };

	add_menu(&out, shell, list, "");
	for (const struct command *const *command = list; *command; command++) {
		const char *name = (*command)->name;
		AUTO_STR char *family = str_copy_n(name, strcspn(name, " "));

		if (!(*command)->summary)
			continue;
		if (!str_equal(family, name) && !strv_has(&families, family)) {
			strv_add(&families, family);
			add_menu(&out, shell, list, family);
		}
		shell->add_command(&out, *command);
	}
	return str_replace(asset_text(shell->template), shell->marker, buf_str(&out));
}

char *completion_bash(const struct command *const *list)
{
	return script(&(struct shell){ "cli/templates/completion.bash", "\t# @COMMANDS@\n", bash_menu, bash_command },
	              list);
}

char *completion_zsh(const struct command *const *list)
{
	return script(&(struct shell){ "cli/templates/completion.zsh", "# @COMMANDS@\n", zsh_menu, zsh_command }, list);
}

char *completion_fish(const struct command *const *list)
{
	return script(&(struct shell){ "cli/templates/completion.fish", "# @COMMANDS@\n", fish_menu, fish_command },
	              list);
}
