#ifndef PILAB_REPORT_WORDING_H
#define PILAB_REPORT_WORDING_H

/* Figures and findings as people read them. The caller frees each; an unknown figure is "?". */

#include "pilab/report/model.h"

/* Rounding never makes a rate 0% or 100%. */
char *say_percent(double rate);
char *say_rate_interval(struct estimate rate);
/* A difference of rates in percentage points, with its sign. */
char *say_points(double difference);
char *say_difference(struct estimate difference);
char *say_ratio(struct estimate ratio);
char *say_usd(double usd);
char *say_seconds(double seconds);
char *say_amount(double count);
/* The total divided by `per`, after "≥" if more was spent than is known. */
char *say_total(const struct total *total, double per, bool undercounted, char *(*say)(double));
/* "3/5", then whatever has no PASS or FAIL, as in "3/4 1E". */
char *say_counts(const struct counts *counts);
/* "2 ERROR, 1 not run", or "" if every trial has its verdict. */
char *say_undecided(const struct counts *counts);
/* The finding in plain sentences, calling the arms `other` and `base`. */
char *say_comparison(const struct comparison *comparison, const char *other, const char *base);

#endif
