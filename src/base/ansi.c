/* The forms are those of ECMA-48. */

#include "pilab/base/ansi.h"

#include <string.h>

#define ESCAPE "\033"
#define REPLACED "\xEF\xBF\xBD"
#define SHORT_CSI "\xC2\x9B"

/* Each reader here returns where what it read ends, or NULL if that is not at `at`. */
static const char *literal(const char *at, const char *end, const char *text)
{
	size_t length = strlen(text);

	return (size_t)(end - at) >= length && memcmp(at, text, length) == 0 ? at + length : NULL;
}

static const char *one_of(const char *at, const char *end, const char *bytes)
{
	return at < end && *at && strchr(bytes, *at) ? at + 1 : NULL;
}

static const char *one_in(const char *at, const char *end, char first, char last)
{
	return at < end && *at >= first && *at <= last ? at + 1 : NULL;
}

static const char *any_in(const char *at, const char *end, char first, char last)
{
	while (one_in(at, end, first, last))
		at++;
	return at;
}

/* What follows ESC [. One that was cut short goes as far as it got. */
static const char *control_sequence(const char *at, const char *end)
{
	at = any_in(any_in(at, end, '0', '?'), end, ' ', '/');
	return one_in(at, end, '@', '~') ? at + 1 : at;
}

/* A title, a link or a picture: all up to a bell or ESC \. Without either, the text is kept. */
static const char *control_string(const char *at, const char *end, const char *escape)
{
	for (; at < end && *at != '\n'; at++) {
		const char *after = literal(at, end, escape);

		if (*at == '\a')
			return at + 1;
		if (after && one_of(after, end, "\\"))
			return after + 1;
		/* A bell was replaced like the escape character. */
		if (after)
			return *escape == *ESCAPE ? NULL : after;
	}
	return NULL;
}

static const char *after_escape(const char *at, const char *end)
{
	const char *string_end = one_of(at, end, "]PX^_") ? control_string(at + 1, end, ESCAPE) : NULL;

	if (string_end)
		return string_end;
	if (one_of(at, end, "["))
		return control_sequence(at + 1, end);
	at = any_in(at, end, ' ', '/');
	return one_in(at, end, '0', '~') ? at + 1 : at;
}

/* U+FFFD also stands for any stray byte, so only what can hardly be text counts. */
static const char *after_replaced(const char *at, const char *end)
{
	if (one_of(at, end, "]") && one_in(at + 1, end, '0', '9'))
		return control_string(at + 1, end, REPLACED);
	if (!one_of(at, end, "["))
		return literal(at, end, "(B");

	const char *last = any_in(at + 1, end, '0', '?');

	return one_of(last, end, last > at + 1 ? "mKJHABCDEFGfhl" : "mKJHAG");
}

static const char *sequence(const char *at, const char *end)
{
	if (*at == *ESCAPE)
		return after_escape(at + 1, end);
	if (*at == *REPLACED && literal(at, end, REPLACED))
		return after_replaced(at + strlen(REPLACED), end);
	if (*at == *SHORT_CSI && literal(at, end, SHORT_CSI))
		return control_sequence(at + strlen(SHORT_CSI), end);
	/* The bell, and the shifts between character sets that follow a colour under screen and tmux. */
	return *at == '\a' || *at == '\016' || *at == '\017' ? at + 1 : NULL;
}

void ansi_strip(struct buf *out, const char *text, size_t size)
{
	const char *kept = text, *end = text + size;

	for (const char *at = text; at < end;) {
		const char *after = sequence(at, end);

		if (after) {
			buf_add(out, kept, (size_t)(at - kept));
			kept = after;
		}
		at = after ? after : at + 1;
	}
	buf_add(out, kept, (size_t)(end - kept));
}
