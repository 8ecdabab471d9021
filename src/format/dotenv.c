#include "pilab/format/dotenv.h"

#include <ctype.h>
#include <string.h>

#include "pilab/base/str.h"

#define BLANKS " \t"

static const char *line_end(const char *text)
{
	return text + strcspn(text, "\n");
}

static const char *closing_quote(const char *text)
{
	for (const char *at = text + 1; *at; at++) {
		if (*at == *text)
			return at;
		if (*at == '\\' && *text == '"' && at[1])
			at++;
	}
	return NULL;
}

/* Reads a value, and leaves `*text` at the end of its last line. */
static char *read_value(const char **text)
{
	const char *start = *text + strspn(*text, BLANKS), *end = start;
	const char *quote = *start && strchr("\"'`", *start) ? closing_quote(start) : NULL;
	AUTO_BUF struct buf value = { 0 };

	if (quote) {
		for (const char *at = start + 1; at < quote; at++) {
			if (*start == '"' && *at == '\\' && strchr("\"\\$", at[1]))
				at++;
			buf_add_char(&value, *at);
		}
		*text = line_end(quote);
		return buf_take(&value);
	}
	while (*end && *end != '\n' && !(*end == '#' && end > *text && strchr(BLANKS, end[-1])))
		end++;
	buf_add(&value, start, (size_t)(end - start));
	*text = line_end(end);
	return str_trimmed(value.data);
}

static const char *skip_keyword(const char *text)
{
	for (const char *const *word = WORDS("export ", "export\t", "set ", "$env:"); *word; word++)
		if (str_starts(text, *word))
			return text + strlen(*word) + strspn(text + strlen(*word), BLANKS);
	return text;
}

cJSON *dotenv_parse(const char *text)
{
	cJSON *variables = cJSON_CreateObject();

	while (*(text += strspn(text, BLANKS "\n"))) {
		const char *name = skip_keyword(text), *end = name;

		while (isalnum((unsigned char)*end) || *end == '_')
			end++;
		text = end + strspn(end, BLANKS);
		if (end == name || !(*text == '=' || str_starts(text, ": "))) {
			text = line_end(text);
			continue;
		}
		text++;

		AUTO_STR char *key = str_copy_n(name, (size_t)(end - name));
		AUTO_STR char *value = read_value(&text);

		json_set_str(variables, key, value);
	}
	return variables;
}

char *dotenv_bare_value(const char *text)
{
	AUTO_STR char *word = NULL;

	while (*(text += strspn(text, BLANKS "\n"))) {
		if (*text == '#')
			text = line_end(text);
		else if (word)
			return NULL;
		else
			word = read_value(&text);
	}
	if (!word || !*word || strpbrk(word, BLANKS "\n"))
		return NULL;

	/* Base64 may end in '=', but NAME= is an empty variable. */
	const char *equals = strchr(word, '=');
	bool is_padding = equals && !equals[strspn(equals, "=")] &&
	                  word + strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != equals;

	return !equals || is_padding ? take_str(&word) : NULL;
}
