#include "pilab/cli/command.h"

#include <math.h>
#include <string.h>

#include "pilab/base/str.h"
#include "pilab/format/quantity.h"

static const struct option *find_option(const struct command *command, const char *word, struct error *err)
{
	AUTO_STRV struct strv known = { 0 };
	AUTO_STR char *typed = str_copy_n(word, strcspn(word, "="));

	for (const struct option *option = command->options; option && option->name; option++) {
		if (word[1] == '-' ? str_equal(typed + 2, option->name) : word[1] == option->letter)
			return option;
		strv_add(&known, option->name);
	}

	const char *nearest = str_nearest(typed + strspn(typed, "-"), strv_words(&known));

	if (nearest)
		fail(err, "unknown option '%s'; did you mean '--%s'?", typed, nearest);
	else
		fail(err, "unknown option '%s'", typed);
	return NULL;
}

static bool check_choice(const struct option *option, const char *value, struct error *err)
{
	AUTO_STRV struct strv choices = { 0 };

	strv_split(&choices, option->value, "|");
	return choices.count < 2 || strv_has(&choices, value) ||
	       fail(err, "--%s: expected %s, got '%s'", option->name, option->value, value);
}

/* Reads the option at `**words`, and leaves `*words` at the last word that it used. */
static bool read_option(struct arguments *args, char ***words, struct error *err)
{
	const char *word = **words;
	const struct option *option = find_option(args->command, word, err);

	if (!option)
		return false;

	const char *equals = strchr(word, '=');
	const char *value = word[1] == '-' ? (equals ? equals + 1 : NULL) : (word[2] ? word + 2 : NULL);

	if (!option->value && value)
		return fail(err, "--%s takes no value", option->name);
	if (option->value && !value && (*words)[1] && !str_starts((*words)[1], "--"))
		value = *++*words;
	if (option->value && (!value || !*value))
		return fail(err, "--%s needs a value: %s", option->name, option->value);
	if (option->value && !check_choice(option, value, err))
		return false;
	strv_add(&args->names, option->name);
	strv_add(&args->values, value ? value : "");
	return true;
}

bool arguments_parse(struct arguments *args, const struct command *command, char **words, struct error *err)
{
	args->command = command;
	for (; *words; words++) {
		if (str_equal(*words, "--")) {
			strv_add_all(command->passes_rest ? &args->rest : &args->operands,
			             (const char *const *)words + 1);
			break;
		}
		if (str_equal(*words, "--help") || str_equal(*words, "-h")) {
			args->wants_help = true;
			return true;
		}
		if ((*words)[0] != '-' || !(*words)[1])
			strv_add(&args->operands, *words);
		else if (!read_option(args, &words, err))
			return false;
	}
	if (args->operands.count < command->least)
		return fail(err, "expected %s", command->operands);
	if (args->operands.count > command->most)
		return fail(err, "unexpected argument '%s'", args->operands.items[command->most]);
	return true;
}

void arguments_free(struct arguments *args)
{
	strv_free(&args->operands);
	strv_free(&args->rest);
	strv_free(&args->names);
	strv_free(&args->values);
}

bool arguments_has(const struct arguments *args, const char *name)
{
	return strv_has(&args->names, name);
}

const char *arguments_value(const struct arguments *args, const char *name)
{
	for (size_t i = args->names.count; i--;)
		if (str_equal(args->names.items[i], name))
			return args->values.items[i];
	return NULL;
}

void arguments_values(const struct arguments *args, const char *name, struct strv *values)
{
	for (size_t i = 0; i < args->names.count; i++)
		if (str_equal(args->names.items[i], name))
			strv_add(values, args->values.items[i]);
}

bool arguments_count(const struct arguments *args, const char *name, size_t least, size_t most, size_t *count,
                     struct error *err)
{
	const char *text = arguments_value(args, name);
	double number;

	if (!text)
		return true;
	if (!quantity_number(text, &number) || number != floor(number) || number < (double)least ||
	    number > (double)most)
		return fail(err, "--%s: expected a whole number from %zu to %zu, got '%s'", name, least, most, text);
	*count = (size_t)number;
	return true;
}

bool arguments_rate(const struct arguments *args, const char *name, double *rate, struct error *err)
{
	const char *text = arguments_value(args, name);

	return !text || quantity_rate(text, rate) ||
	       fail(err, "--%s: expected a rate such as 0.8 or 80%%, got '%s'", name, text);
}
