#ifndef PILAB_STORE_RESULT_H
#define PILAB_STORE_RESULT_H

/* A trial's result.json, the last file that a trial writes. docs/results.md lists its fields. */

#include "pilab/format/json.h"

#define TOKEN_KINDS 4

/* The members of `tokens`. */
extern const char *const token_kinds[TOKEN_KINDS];

enum verdict {
	VERDICT_ERROR,
	VERDICT_PASS,
	VERDICT_FAIL,
	VERDICT_PENDING,
};

const char *verdict_name(enum verdict verdict);
enum verdict result_verdict(const cJSON *result);
/* `detail` is made one printable line. */
void result_set_verdict(cJSON *result, enum verdict verdict, const char *reason, const char *detail);
/* Whether it is an ERROR only because Ctrl-C or the engine cut short the verifying of work that is stored. */
bool result_lacks_only_verifying(const cJSON *result);
/* NULL if it is damaged, or missing (then `err->errnum` is ENOENT). */
cJSON *result_read(const char *trial_dir, struct error *err);
/* Writes `verdict`, then result.json. */
MUST_USE bool result_write(const char *trial_dir, const cJSON *result, struct error *err);

#endif
