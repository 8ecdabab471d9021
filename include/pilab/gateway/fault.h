#ifndef PILAB_GATEWAY_FAULT_H
#define PILAB_GATEWAY_FAULT_H

/* Whose fault a failed request is, and whether trying again can help. */

#include "pilab/base/core.h"

enum fault {
	FAULT_NONE,
	FAULT_OVERFLOW,    /* the conversation outgrew the model's context: the model's own doing */
	FAULT_PASSING,     /* rate limits, outages and cut streams */
	FAULT_UNREACHABLE, /* no connection; may pass too */
	FAULT_REQUEST,     /* this request was refused, and the agent may send a better one */
	FAULT_LASTING,     /* a dead key, no credit, an unknown model: every request will fail */
};

/* `status` is 200 for an error inside an answer. `answered` says whether this trial has had an answer before. */
enum fault fault_classify(int status, const char *message, bool answered);
bool fault_may_pass(enum fault fault);
/* What the user can do about it, or NULL. */
const char *fault_cure(int status, const char *message);
/* The size of the context that an overflow's message names, or 0. */
size_t fault_context_size(const char *message);
/* The seconds that a Retry-After header asks for, as a number or a date; 0 if it is neither. */
double fault_retry_after(const char *value);
/* The seconds that a message such as "Please retry in 1m23.4s" asks for, as Google's and Groq's do; else 0. */
double fault_wait_in_words(const char *message);

#endif
