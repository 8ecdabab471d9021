#ifndef PILAB_AGENT_PI_EVENTS_H
#define PILAB_AGENT_PI_EVENTS_H

#include "pilab/agent/transcript.h"

/* Reads one line of Pi's JSON mode into events.jsonl and agent.log. */
transcript_reader pi_read_event;

#endif
