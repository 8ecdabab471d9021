#ifndef PILAB_FORMAT_LINES_H
#define PILAB_FORMAT_LINES_H

#include "pilab/base/buf.h"

/* Cuts a stream into lines at LF, in bounded memory. Set `limit`, `visit` and `context`; start the rest from 0. */
struct line_reader {
	size_t limit; /* a longer line is delivered cut to this length, with `whole` false */
	void (*visit)(const char *line, size_t size, bool whole, void *context);
	void *context;
	struct buf line;
	bool overlong;
};

void lines_feed(struct line_reader *reader, const char *data, size_t size);
/* Delivers a last line that has no end, and frees the reader. */
void lines_finish(struct line_reader *reader);

#endif
