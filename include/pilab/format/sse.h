#ifndef PILAB_FORMAT_SSE_H
#define PILAB_FORMAT_SSE_H

#include "pilab/format/lines.h"

/* Server-sent events, split anywhere. An event over 4 MiB is skipped. */
struct sse_reader {
	void (*visit)(const char *name, const char *data, size_t size, void *context);
	void *context;
	struct line_reader lines;
	struct buf name, data;
	bool oversized;
};

void sse_init(struct sse_reader *reader, void (*visit)(const char *name, const char *data, size_t size, void *context),
              void *context);
void sse_feed(struct sse_reader *reader, const char *data, size_t size);
/* Delivers an event that lacks only its blank line, and frees the reader. */
void sse_finish(struct sse_reader *reader);

#endif
