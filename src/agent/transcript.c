#include "pilab/agent/transcript.h"

#include <string.h>

#include "pilab/base/path.h"
#include "pilab/base/utf8.h"

#define LONGEST_LINE (2 * MIB)
#define STDERR_TAIL (2 * KIB)

static void say(struct transcript *transcript, const char *data, size_t size)
{
	AUTO_BUF struct buf safe = { 0 };

	utf8_add_printable(&safe, data, size);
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
	return log_open(&transcript->log, log, err) && log_open(&transcript->events, events, err);
}

void transcript_stdout(struct transcript *transcript, const char *data, size_t size)
{
	lines_feed(&transcript->lines, data, size);
}

void transcript_stderr(struct transcript *transcript, const char *data, size_t size)
{
	struct buf *tail = &transcript->stderr_tail;

	say(transcript, data, size);
	buf_add(tail, data, size);
	if (tail->size > STDERR_TAIL)
		buf_consume(tail, tail->size - STDERR_TAIL);
}

void transcript_say(struct transcript *transcript, const char *text)
{
	say(transcript, text, strlen(text));
}

bool transcript_close(struct transcript *transcript, struct error *err)
{
	lines_finish(&transcript->lines);
	drop_str(&transcript->last_words);
	buf_free(&transcript->stderr_tail);

	bool ok = log_close(&transcript->log, err);

	return log_close(&transcript->events, ok ? err : NULL) && ok;
}
