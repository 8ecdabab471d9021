#ifndef PILAB_REPORT_STORY_H
#define PILAB_REPORT_STORY_H

/*
 * What happened in a trial, read from its folder, for `pilab show`, the HTML report and ATIF:
 *
 *   steps   the conversation. Each has `source` (user, agent or system) and `text`; an agent's also may have
 *           `thinking`, `error`, `tokens`, `cost_usd`, and `calls` with `id`, `name`, `arguments`, `output`, `failed`
 *   log     agent.log, where there are no steps
 *   diff, verify   changes.diff and verify.log
 *
 * Whatever the folder lacks is absent. The texts are clean UTF-8, but may hold control characters.
 */

#include <stdio.h>

#include "pilab/format/json.h"

/* Of a file that is longer than `longest` bytes, only the start and the end are read. */
cJSON *story_read(const char *trial_dir, size_t longest);
/* Cuts the middle out of the longest texts, then out of the conversation, until about `bytes` are left. */
void story_shrink(cJSON *story, size_t bytes);
/* About the bytes that `json` takes as text. */
size_t story_size(const cJSON *json);

/* Appends the `steps` of the trial's events.jsonl, with the cost of each from its traffic.jsonl. */
void conversation_read(const char *trial_dir, cJSON *steps);

/* `result` is the trial's result.json. Unless `full`, long outputs are shown by their first and last lines. */
void story_write_text(const cJSON *result, const cJSON *story, bool full, bool colour, FILE *out);
cJSON *story_to_atif(const cJSON *result, const cJSON *story);

#endif
