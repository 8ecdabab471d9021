#ifndef PILAB_STORE_REVIEW_H
#define PILAB_STORE_REVIEW_H

/* The `review` of a result whose task has a rubric. A person's word goes before a judge's. */

#include "pilab/store/result.h"

/* After the tests' verdict is set: one that passed becomes what its review says, or PENDING. `rubric` may be NULL. */
void review_apply(cJSON *result, const char *rubric);
/* Whether the tests passed, or there are none, so that the review decides. */
bool review_decides(const cJSON *result);
/* The verdict of "judge" or "person": PASS, FAIL, or PENDING if they gave none. */
enum verdict review_verdict(const cJSON *result, const char *who);
/* Stores a person's PASS or FAIL in a result that review_decides, and applies it. */
void review_by_person(cJSON *result, const char *rubric, enum verdict verdict, const char *note);
/* The changed files that the task's rules kept from the verifier, as one line; "" if there are none. */
char *review_discarded(const cJSON *result);

#endif
