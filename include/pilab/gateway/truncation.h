#ifndef PILAB_GATEWAY_TRUNCATION_H
#define PILAB_GATEWAY_TRUNCATION_H

/* Notices a server that drops part of a prompt and says nothing: the conversation grows, and its count does not. */

#include "pilab/base/core.h"

struct prompt_size {
	double bytes, tokens; /* as sent, and as the server counted */
};

/* Start from { 0 }. */
struct truncation_watch {
	struct prompt_size believed; /* the latest count that rose */
	double last_bytes;
	bool has_risen;
};

/*
 * `kept` is how many bytes the request shares with the one before. Gives 0, or if the prompt was cut, the least number
 * of tokens that it had.
 */
double truncation_note(struct truncation_watch *watch, struct prompt_size prompt, double kept);
/* Whether a first request cannot have fitted in a context of that size. */
bool truncation_of_first(struct prompt_size prompt, double context);

#endif
