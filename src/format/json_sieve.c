/* cJSON takes ten times a file's size, so members that nobody wants are dropped from the text as it is read. */

#include <errno.h>
#include <stdio.h>

#include "pilab/base/str.h"
#include "pilab/format/json.h"

/* Reads a string up to and with its closing quote. A NULL `text` drops it. */
static void read_string(FILE *in, struct buf *text)
{
	bool escaped = false;

	for (int c; (c = getc_unlocked(in)) != EOF; escaped = !escaped && c == '\\') {
		if (text)
			buf_add_char(text, (char)c);
		if (c == '"' && !escaped)
			return;
	}
}

/* Stops before the comma or brace that ends the member. */
static void skip_value(FILE *in)
{
	size_t depth = 0;

	for (int c; (c = getc_unlocked(in)) != EOF;) {
		if (!depth && (c == ',' || c == '}' || c == ']')) {
			ungetc(c, in);
			return;
		}
		if (c == '"')
			read_string(in, NULL);
		depth += c == '{' || c == '[';
		depth -= c == '}' || c == ']';
	}
}

/* Takes the member whose name starts at `start` out of `text`, with one of the commas beside it. */
static void drop_member(FILE *in, struct buf *text, size_t start)
{
	skip_value(in);
	if (text->data[start - 1] == ',') {
		buf_truncate(text, start - 1);
		return;
	}
	buf_truncate(text, start);

	int next = getc_unlocked(in);

	if (next != ',')
		ungetc(next, in);
}

static bool is_wanted(const struct buf *text, size_t start, const char *const *names)
{
	AUTO_STR char *name = str_copy_n(text->data + start + 1, text->size - start - 2);

	return str_in(name, names);
}

cJSON *json_read_only(const char *path, const char *const *names, struct error *err)
{
	AUTO_BUF struct buf text = { 0 };
	FILE *in = fopen(path, "re");
	size_t string = 0; /* where the string that `text` ends with starts, or 0 */

	if (!in) {
		fail_os(err, errno, "read", path);
		return NULL;
	}
	for (int c; (c = getc_unlocked(in)) != EOF;) {
		if (c == ' ' || c == '\t' || c == '\n' || c == '\r')
			continue;
		if (c == ':' && string && !is_wanted(&text, string, names))
			drop_member(in, &text, string);
		else
			buf_add_char(&text, (char)c);
		string = c == '"' ? text.size - 1 : 0;
		if (c == '"')
			read_string(in, &text);
	}
	fclose(in);

	cJSON *json = json_parse(buf_str(&text), text.size);

	if (!json)
		fail(err, "'%s' is not valid JSON", path);
	return json;
}
