#ifndef PILAB_REPORT_MISHAP_H
#define PILAB_REPORT_MISHAP_H

/* What can befall a trial that counts against the model, but often comes from how the model was set up. */

#include "pilab/format/json.h"

enum mishap {
	MISHAP_CUT,
	MISHAP_FILTERED,
	MISHAP_BAD_OUTPUT,
	MISHAP_NO_TOOL,
	MISHAP_KINDS
};

struct mishap_words {
	const char *key;   /* in the JSON report */
	const char *title; /* of a column, and the start of a sentence */
	const char *fix;
};

extern const struct mishap_words mishap_words[MISHAP_KINDS];

/* Whether this result.json shows it. An older one, which lacks the counts, shows none. */
bool mishap_befell(enum mishap mishap, const cJSON *result);

#endif
