#ifndef PILAB_STORE_LOG_H
#define PILAB_STORE_LOG_H

#include "pilab/base/buf.h"
#include "pilab/base/error.h"

/* A file that keeps the start and the end of what is written to it, in bounded space and memory. */
struct log {
	int fd;
	char *path;
	size_t head_room, tail_size, dropped;
	struct buf tail;
	bool is_json; /* written in whole lines, and cut only between them */
	int errnum;   /* of the first write that failed */
};

/* A .jsonl file keeps its first 128 MiB and last 2 MiB; any other its first and last 1 MiB. */
MUST_USE bool log_open(struct log *log, const char *path, struct error *err);
/* Does nothing on a log that is not open. */
void log_write(struct log *log, const char *data, size_t size);
PRINTF(2, 3) void log_format(struct log *log, const char *fmt, ...);
/* Fails if any write did. Safe on a log that was never opened. */
bool log_close(struct log *log, struct error *err);

#endif
