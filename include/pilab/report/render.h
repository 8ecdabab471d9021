#ifndef PILAB_REPORT_RENDER_H
#define PILAB_REPORT_RENDER_H

/* One writer for each format. None holds more than one trial's files in memory. */

#include "pilab/report/model.h"
#include "pilab/report/sheet.h"

/* The tables that the terminal and Markdown show. The grid is cut to `most_tasks` rows. */
void overview_build(const struct report *report, size_t most_tasks, struct sheet *sheet);
char *overview_title(const struct report *report);
/* Appends the sentences that say how to read the figures. */
void overview_notes(const struct report *report, struct strv *notes);
enum tone conclusion_tone(enum conclusion conclusion);

/* The JSON report without its trials. */
cJSON *summary_to_json(const struct report *report);
cJSON *comparison_to_json(const struct comparison *comparison, const char *other, const char *base);
void counts_to_json(cJSON *object, const struct counts *counts);
/* On one line that is safe at a terminal and, with `in_html`, inside a script element. */
void write_json(const cJSON *json, bool in_html, FILE *out);
/* As text or an attribute's value, in XML or HTML. */
void write_markup_text(const char *raw, FILE *out);

void render_json(const struct report *report, FILE *out);
void render_csv(const struct report *report, FILE *out);
void render_junit(const struct report *report, FILE *out);
void render_html(const struct report *report, FILE *out);

#endif
