#include "pilab/agent/transcript.h"

#include <string.h>

#include "pilab/base/path.h"
#include "pilab/base/utf8.h"

#define LONGEST_LINE (2 * MIB)
#define LONGEST_SEQUENCE (4 * KIB)
#define STDERR_TAIL (2 * KIB)
#define LONGEST_TOLD_LOG (32 * MIB)

static void say(struct transcript *transcript, const char *data, size_t size)
{
	AUTO_BUF struct buf safe = { 0 };

	utf8_add_plain(&safe, data, size);
	log_write(&transcript->log, safe.data, safe.size);
}

static void read_plain_line(const char *line, size_t size, bool whole, void *transcript)
{
	say(transcript, line, size);
	transcript_say(transcript, whole ? "\n" : " [cut]\n");
}

bool transcript_open(struct transcript *transcript, const char *dir, transcript_reader *read_line, struct error *err)
{
	AUTO_STR char *log = path_join(dir, "agent.log");
	AUTO_STR char *events = path_join(dir, "events.jsonl");

	transcript->lines = (struct line_reader){ .limit = LONGEST_LINE,
		                                  .visit = read_line ? read_line : read_plain_line,
		                                  .context = transcript };
	if (!log_open(&transcript->log, log, err))
		return false;
	/* A log that is made from events holds each tool's whole output. */
	if (read_line)
		transcript->log.head_room = LONGEST_TOLD_LOG;
	return log_open(&transcript->events, events, err);
}

void transcript_stdout(struct transcript *transcript, const char *data, size_t size)
{
	lines_feed(&transcript->lines, data, size);
}

/* An escape sequence may arrive in two pieces, so from its start on an unfinished line waits for the rest. */
static void say_stderr(struct transcript *transcript, const char *data, size_t size)
{
	struct buf *held = &transcript->stderr_held;

	buf_add(held, data, size);

	size_t ready = held->size;

	for (size_t at = held->size; at && held->size - at < LONGEST_SEQUENCE && held->data[at - 1] != '\n'; at--)
		if (held->data[at - 1] == '\033')
			ready = at - 1;
	say(transcript, buf_str(held), ready);
	buf_consume(held, ready);
}

void transcript_stderr(struct transcript *transcript, const char *data, size_t size)
{
	struct buf *tail = &transcript->stderr_tail;

	say_stderr(transcript, data, size);
	buf_add(tail, data, size);
	if (tail->size <= STDERR_TAIL)
		return;
	buf_consume(tail, tail->size - STDERR_TAIL);

	const char *line_end = memchr(tail->data, '\n', STDERR_TAIL / 2);

	if (line_end)
		buf_consume(tail, (size_t)(line_end + 1 - tail->data));
}

void transcript_say(struct transcript *transcript, const char *text)
{
	say(transcript, text, strlen(text));
}

bool transcript_close(struct transcript *transcript, struct error *err)
{
	lines_finish(&transcript->lines);
	say(transcript, buf_str(&transcript->stderr_held), transcript->stderr_held.size);
	buf_free(&transcript->stderr_held);
	drop_str(&transcript->last_words);
	buf_free(&transcript->stderr_tail);

	bool ok = log_close(&transcript->log, err);

	return log_close(&transcript->events, ok ? err : NULL) && ok;
}
