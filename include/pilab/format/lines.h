#ifndef PILAB_FORMAT_LINES_H
#define PILAB_FORMAT_LINES_H

#include "pilab/base/buf.h"
#include "pilab/base/error.h"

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
/* Feeds what is left of `fd`, and finishes. `what` names it in an error. */
MUST_USE bool lines_read(struct line_reader *reader, int fd, const char *what, struct error *err);

#endif
