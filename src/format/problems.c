#include "pilab/format/problems.h"

#include "pilab/base/str.h"
#include "pilab/base/utf8.h"

enum {
	MOST_LINES = 100
};

void problems_add(struct problems *problems, const char *place, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	AUTO_STR char *message = str_vformat(fmt, args);
	va_end(args);

	AUTO_STR char *short_message = utf8_line(message, 500);
	AUTO_STR char *line = str_format("%s: %s", place, short_message);

	problems->count++;
	if (problems->lines.count < MOST_LINES && !strv_has(&problems->lines, line))
		strv_add(&problems->lines, line);
}

bool problems_full(const struct problems *problems)
{
	return problems->lines.count == MOST_LINES || problems->count > (size_t)MOST_LINES * MOST_LINES;
}

void problems_free(struct problems *problems)
{
	strv_free(&problems->lines);
}
