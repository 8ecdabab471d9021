#ifndef PILAB_STORE_ATTEMPTS_H
#define PILAB_STORE_ATTEMPTS_H

/* A trial's attempts. The latest is in the trial's folder, and the earlier ones under attempts/. */

#include "pilab/format/json.h"

/* Moves what an earlier attempt left in `trial_dir`, if anything, to the next folder under attempts/. */
MUST_USE bool attempts_archive(const char *trial_dir, struct error *err);
/* Appends the folder of each attempt, oldest first; the last is `trial_dir`. */
void attempts_list(const char *trial_dir, struct strv *dirs);
/* Sets `requests`, `tokens`, `cost_usd` and the like from the gateway's record of every attempt. */
void attempts_total(const char *trial_dir, bool priced, cJSON *result);
/* The known cost of every attempt so far, and of its judge. */
double attempts_spent(const char *trial_dir);

#endif
