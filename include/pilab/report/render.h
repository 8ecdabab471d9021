#ifndef PILAB_REPORT_RENDER_H
#define PILAB_REPORT_RENDER_H

/* One writer for each format. None holds more than one trial's files in memory. */

#include "pilab/report/model.h"
#include "pilab/report/sheet.h"

/* The tables that the terminal and Markdown show. The grid is cut to `most_tasks` rows. */
void overview_build(const struct report *report, size_t most_tasks, struct sheet *sheet);
char *overview_title(const struct report *report);
/* Only the tables of rates and costs, with the notes on how to read them. */
void overview_figures(const struct report *report, struct sheet *sheet);
enum tone conclusion_tone(enum conclusion conclusion);

/* The JSON report without its trials. */
cJSON *summary_to_json(const struct report *report);
cJSON *comparison_to_json(const struct comparison *comparison, const char *other, const char *base);
void counts_to_json(cJSON *object, const struct counts *counts);
void arm_name_to_json(cJSON *object, const struct arm *arm);

void render_json(const struct report *report, FILE *out);
void render_csv(const struct report *report, FILE *out);
void render_junit(const struct report *report, FILE *out);
void render_html(const struct report *report, FILE *out);

#endif
