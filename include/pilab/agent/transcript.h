#ifndef PILAB_AGENT_TRANSCRIPT_H
#define PILAB_AGENT_TRANSCRIPT_H

#include "pilab/format/json.h"
#include "pilab/format/lines.h"
#include "pilab/store/log.h"

/* agent.log and events.jsonl, written as an agent's output arrives. */
struct transcript {
	struct log log, events;
	struct line_reader lines;
	size_t exchange;  /* the gateway's latest request; kept up to date by the caller */
	char *last_words; /* the text of the agent's latest answer */
	struct buf stderr_tail;
	struct buf stderr_held; /* not yet in the log */
};

/* Takes one line of an agent's standard output; the context is the transcript. */
typedef void transcript_reader(const char *line, size_t size, bool whole, void *transcript);

/* With a NULL `read_line` the output goes to agent.log as it is. */
MUST_USE bool transcript_open(struct transcript *transcript, const char *dir, transcript_reader *read_line,
                              struct error *err);
void transcript_stdout(struct transcript *transcript, const char *data, size_t size);
void transcript_stderr(struct transcript *transcript, const char *data, size_t size);
/* Appends to agent.log without escape sequences, or the control characters that would make `cat` unsafe. */
void transcript_say(struct transcript *transcript, const char *text);
/* Fails if any write did. Safe on one that was never opened. */
bool transcript_close(struct transcript *transcript, struct error *err);

#endif
