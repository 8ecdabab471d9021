#include "pilab/store/log.h"

#include <errno.h>
#include <string.h>

#include "pilab/base/file.h"
#include "pilab/base/str.h"

bool log_open(struct log *log, const char *path, struct error *err)
{
	bool is_json = str_ends(path, ".jsonl");
	int fd = file_create(path, err);

	if (fd >= 0)
		*log = (struct log){ .fd = fd,
			             .path = str_copy(path),
			             .head_room = is_json ? 128 * MIB : MIB,
			             .tail_size = is_json ? 2 * MIB : MIB,
			             .is_json = is_json };
	return fd >= 0;
}

static void put(struct log *log, const char *data, size_t size)
{
	if (!log->errnum && !fd_write(log->fd, data, size))
		log->errnum = errno;
}

static void trim_tail(struct log *log)
{
	if (log->tail.size <= log->tail_size)
		return;

	size_t excess = log->tail.size - log->tail_size;
	const char *line_end = log->is_json ? memchr(log->tail.data + excess, '\n', log->tail_size) : NULL;

	if (line_end)
		excess = (size_t)(line_end + 1 - log->tail.data);
	log->dropped += excess;
	buf_consume(&log->tail, excess);
}

void log_write(struct log *log, const char *data, size_t size)
{
	if (!log->path)
		return;

	size_t head = size <= log->head_room ? size : log->is_json ? 0 : log->head_room;

	put(log, data, head);
	log->head_room = head == size ? log->head_room - head : 0;
	buf_add(&log->tail, data + head, size - head);
	if (log->tail.size > log->tail_size + log->tail_size / 2)
		trim_tail(log);
}

void log_format(struct log *log, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	AUTO_STR char *text = str_vformat(fmt, args);
	va_end(args);
	log_write(log, text, strlen(text));
}

bool log_close(struct log *log, struct error *err)
{
	AUTO_STR char *path = take_str(&log->path);

	if (!path)
		return true;
	trim_tail(log);
	if (log->dropped) {
		AUTO_STR char *gap = str_format(log->is_json ? "{\"type\":\"left_out\",\"bytes\":%zu}\n"
		                                             : "\n[pilab: %zu bytes left out]\n",
		                                log->dropped);

		put(log, gap, strlen(gap));
	}
	put(log, log->tail.data, log->tail.size);
	buf_free(&log->tail);
	drop_fd(&log->fd);
	return !log->errnum || fail_os(err, log->errnum, "write", path);
}
