#include "pilab/format/sse.h"

#include <string.h>

#include "pilab/base/str.h"

#define LARGEST_EVENT (4 * MIB)

static void dispatch(struct sse_reader *reader)
{
	if (reader->data.size && !reader->oversized)
		reader->visit(buf_str(&reader->name), reader->data.data, reader->data.size - 1, reader->context);
	buf_truncate(&reader->name, 0);
	buf_truncate(&reader->data, 0);
	reader->oversized = false;
}

static void read_line(const char *line, size_t size, bool whole, void *context)
{
	struct sse_reader *reader = context;
	const char *start = line + (str_starts(line, "\xEF\xBB\xBF") ? 3 : 0), *end = line + size;

	if (end > start && end[-1] == '\r')
		end--;
	if (end == start) {
		dispatch(reader);
		return;
	}

	const char *colon = memchr(start, ':', (size_t)(end - start));
	const char *value = !colon ? end : colon + 1 + (colon + 1 < end && colon[1] == ' ');
	size_t length = (size_t)(end - value);

	/* llama.cpp has sent its errors in a field of their own. */
	if (str_starts(start, "event:") || str_starts(start, "error:")) {
		buf_truncate(&reader->name, 0);
		if (start[1] == 'v')
			buf_add(&reader->name, value, length < 100 ? length : 100);
		else
			buf_add_str(&reader->name, "error");
	}
	if (!str_starts(start, "data:") && !str_starts(start, "error:"))
		return;
	reader->oversized |= !whole || reader->data.size + length > LARGEST_EVENT;
	if (!reader->oversized) {
		buf_add(&reader->data, value, length);
		buf_add_char(&reader->data, '\n');
	}
}

void sse_init(struct sse_reader *reader, void (*visit)(const char *name, const char *data, size_t size, void *context),
              void *context)
{
	*reader = (struct sse_reader){
		.visit = visit,
		.context = context,
		.lines = { .limit = LARGEST_EVENT, .visit = read_line, .context = reader },
	};
}

void sse_feed(struct sse_reader *reader, const char *data, size_t size)
{
	lines_feed(&reader->lines, data, size);
}

void sse_finish(struct sse_reader *reader)
{
	lines_finish(&reader->lines);
	dispatch(reader);
	buf_free(&reader->name);
	buf_free(&reader->data);
}
