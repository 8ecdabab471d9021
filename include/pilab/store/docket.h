#ifndef PILAB_STORE_DOCKET_H
#define PILAB_STORE_DOCKET_H

/* The trials that a review decides, of one run or of several, for a person to go through. */

#include "pilab/store/review.h"

struct hearing {
	char *dir;
	const cJSON *task; /* as its run's plan has it */
	cJSON *result;
	char *lot; /* random; the docket is sorted by it */
};

/* Start from { 0 }. */
struct docket {
	struct hearing *items;
	size_t count;
	cJSON *plans;
	int *locks;
	size_t lock_count;
	struct strv unreadable; /* why, for each damaged result */
};

/* Of the trials that both a person and a judge decided. */
struct agreement {
	size_t same, only_judge_passes, only_person_passes;
};

#define AUTO_DOCKET AUTO(docket_free)

/* Adds a run's trials, in no order that tells of them. With `locks`, no other pilab writes to it until docket_free. */
MUST_USE bool docket_add_run(struct docket *docket, const char *dir, bool locks, struct error *err);
/* Writes a person's PASS or FAIL to the trial's folder. On failure the hearing is as it was. */
MUST_USE bool hearing_decide(struct hearing *hearing, enum verdict verdict, const char *note, struct error *err);
/* Whether a person and a judge both decided it, and differently. */
bool hearing_is_disputed(const struct hearing *hearing);
struct agreement docket_agreement(const struct docket *docket);
size_t docket_pending(const struct docket *docket);
void docket_free(struct docket *docket);

#endif
