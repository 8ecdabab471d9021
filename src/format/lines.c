#include "pilab/format/lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void deliver(struct line_reader *reader)
{
	reader->visit(buf_str(&reader->line), reader->line.size, !reader->overlong, reader->context);
	reader->overlong = false;
	buf_truncate(&reader->line, 0);
}

void lines_feed(struct line_reader *reader, const char *data, size_t size)
{
	while (size) {
		const char *end = memchr(data, '\n', size);
		size_t length = end ? (size_t)(end - data) : size, room = reader->limit - reader->line.size;

		reader->overlong |= length > room;
		buf_add(&reader->line, data, length < room ? length : room);
		if (!end)
			return;
		deliver(reader);
		data += length + 1;
		size -= length + 1;
	}
}

void lines_finish(struct line_reader *reader)
{
	if (reader->line.size)
		deliver(reader);
	buf_free(&reader->line);
}

bool lines_read(struct line_reader *reader, int fd, const char *what, struct error *err)
{
	char chunk[64 * KIB];
	ssize_t got;

	while ((got = read(fd, chunk, sizeof(chunk))) > 0)
		lines_feed(reader, chunk, (size_t)got);

	bool ok = got == 0 || fail_os(err, errno, "read", what);

	lines_finish(reader);
	return ok;
}
