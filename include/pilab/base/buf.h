#ifndef PILAB_BASE_BUF_H
#define PILAB_BASE_BUF_H

#include "pilab/base/core.h"

/* Growing bytes, always followed by a NUL. Start from { 0 }. */
struct buf {
	char *data; /* NULL until something is added */
	size_t size, capacity;
};

#define AUTO_BUF AUTO(buf_free)

void buf_add(struct buf *buf, const void *data, size_t size);
void buf_add_str(struct buf *buf, const char *text);
void buf_add_char(struct buf *buf, char c);
PRINTF(2, 3) void buf_format(struct buf *buf, const char *fmt, ...);
void buf_truncate(struct buf *buf, size_t size);
/* Drops the first `size` bytes. */
void buf_consume(struct buf *buf, size_t size);
/* Never NULL. */
const char *buf_str(const struct buf *buf);
/* Hands the text to the caller and empties the buffer. Never NULL. */
char *buf_take(struct buf *buf);
void buf_free(struct buf *buf);

#endif
