#include "pilab/base/buf.h"

#include <stdlib.h>
#include <string.h>

#include "pilab/base/str.h"

void buf_add(struct buf *buf, const void *data, size_t size)
{
	size_t needed = buf->size + size + 1;

	if (!buf->data || needed > buf->capacity) {
		buf->capacity = needed + needed / 2 + 32;
		buf->data = mem_resize(buf->data, buf->capacity, 1);
	}
	if (size)
		memcpy(buf->data + buf->size, data, size);
	buf->size += size;
	buf->data[buf->size] = '\0';
}

void buf_add_str(struct buf *buf, const char *text)
{
	buf_add(buf, text, strlen(text));
}

void buf_add_char(struct buf *buf, char c)
{
	buf_add(buf, &c, 1);
}

void buf_format(struct buf *buf, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	AUTO_STR char *text = str_vformat(fmt, args);
	va_end(args);
	buf_add_str(buf, text);
}

void buf_truncate(struct buf *buf, size_t size)
{
	if (size < buf->size) {
		buf->size = size;
		buf->data[size] = '\0';
	}
}

void buf_consume(struct buf *buf, size_t size)
{
	if (!size)
		return;
	memmove(buf->data, buf->data + size, buf->size - size);
	buf_truncate(buf, buf->size - size);
}

const char *buf_str(const struct buf *buf)
{
	return buf->data ? buf->data : "";
}

char *buf_take(struct buf *buf)
{
	char *text = buf->data ? buf->data : str_copy("");

	*buf = (struct buf){ 0 };
	return text;
}

void buf_free(struct buf *buf)
{
	free(buf->data);
	*buf = (struct buf){ 0 };
}
