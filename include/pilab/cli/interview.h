#ifndef PILAB_CLI_INTERVIEW_H
#define PILAB_CLI_INTERVIEW_H

/* Shows a person one diff at the terminal, with nothing that tells who wrote it or what the judge said. */

#include "pilab/store/docket.h"

enum reply {
	REPLY_PASS,
	REPLY_FAIL,
	REPLY_SKIP,
	REPLY_BACK,
	REPLY_QUIT, /* also for the end of input, and a signal */
};

/* Asks about diff `number` of `count` until there is a reply. `*note` is set to what was typed after it. */
enum reply interview(const struct hearing *hearing, size_t number, size_t count, char **note);

#endif
