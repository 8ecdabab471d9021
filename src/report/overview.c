/* The report as tables and sentences. */

#include <stdlib.h>

#include "pilab/base/str.h"
#include "pilab/report/render.h"
#include "pilab/report/wording.h"

#define MOST_FAILURES 6

static const char *const token_titles[TOKEN_KINDS] = { "Input tokens", "Cache read", "Cache write", "Output tokens" };

char *overview_title(const struct report *report)
{
	return report->titles.list.count ? strv_summary(&report->titles.list, 3) : str_copy("Results");
}

enum tone conclusion_tone(enum conclusion conclusion)
{
	static const enum tone tones[] = { TONE_PLAIN, TONE_GOOD, TONE_BAD };

	return tones[conclusion];
}

static void add_title(const struct report *report, struct sheet *sheet)
{
	AUTO_STR char *title = overview_title(report);
	AUTO_STR char *runs = report->runs.count > 1 ? str_format(" from %zu runs", report->runs.count) : str_copy("");
	size_t trials = report->trial_count - report->counts.not_run, tasks = report->tasks.list.count;

	sheet_title(sheet, "%s: %zu trial%s of %zu task%s%s%s", title, trials, str_plural(trials), tasks,
	            str_plural(tasks), runs, report_complete(report) ? "" : " (incomplete)");
}

static void add_count(struct sheet *sheet, size_t count)
{
	sheet_entry(sheet, count ? TONE_WARNING : TONE_PLAIN, "%zu", count);
}

static void add_rates(const struct report *report, struct sheet *sheet)
{
	size_t k = report_common_k(report);

	sheet_table(sheet, "Model");
	for (const char *const *title = WORDS("Passed", "Rate", "95% interval", "Errors"); *title; title++)
		sheet_figure_column(sheet, "%s", *title);
	if (report->counts.pending)
		sheet_figure_column(sheet, "PENDING");
	if (k > 1) {
		sheet_figure_column(sheet, "pass@%zu", k);
		sheet_figure_column(sheet, "pass^%zu", k);
	}
	for (const struct arm *arm = report->arms; arm < report->arms + report->arm_count; arm++) {
		sheet_entry(sheet, TONE_PLAIN, "%s", arm->label);
		sheet_entry(sheet, TONE_PLAIN, "%zu/%zu", arm->counts.passes, counts_decided(&arm->counts));
		sheet_entry_owned(sheet, TONE_STRONG, say_percent(arm->rate.value));
		sheet_entry_owned(sheet, TONE_PLAIN, say_rate_interval(arm->rate));
		add_count(sheet, arm->counts.errors);
		if (report->counts.pending)
			add_count(sheet, arm->counts.pending);
		if (k > 1) {
			sheet_entry_owned(sheet, TONE_PLAIN,
			                  say_percent(stats_pass_any(arm->tallies, arm->tally_count, k)));
			sheet_entry_owned(sheet, TONE_PLAIN,
			                  say_percent(stats_pass_all(arm->tallies, arm->tally_count, k)));
		}
	}
}

/* Only the kinds that occur get a column. */
static void add_mishaps(const struct report *report, struct sheet *sheet)
{
	bool shown[MISHAP_KINDS] = { false }, any = false;

	for (const struct arm *arm = report->arms; arm < report->arms + report->arm_count; arm++) {
		for (size_t i = 0; i < MISHAP_KINDS; i++) {
			shown[i] |= arm->mishaps[i] > 0;
			any |= shown[i];
		}
	}
	if (!any)
		return;
	sheet_table(sheet, "Model");
	for (size_t i = 0; i < MISHAP_KINDS; i++)
		if (shown[i])
			sheet_figure_column(sheet, "%s", mishap_words[i].title);
	for (const struct arm *arm = report->arms; arm < report->arms + report->arm_count; arm++) {
		sheet_entry(sheet, TONE_PLAIN, "%s", arm->name);
		for (size_t i = 0; i < MISHAP_KINDS; i++)
			if (shown[i])
				sheet_entry(sheet, arm->mishaps[i] ? TONE_WARNING : TONE_PLAIN, "%zu/%zu",
				            arm->mishaps[i], counts_decided(&arm->counts));
	}
}

static void add_costs(const struct report *report, struct sheet *sheet)
{
	bool judged = false, shown[TOKEN_KINDS] = { true, false, false, true };

	for (const struct arm *arm = report->arms; arm < report->arms + report->arm_count; arm++) {
		judged |= arm->judge_cost.with || arm->judge_cost.without;
		for (size_t i = 0; i < TOKEN_KINDS; i++)
			shown[i] |= arm->tokens[i].known > 0;
	}
	sheet_table(sheet, "Model");
	for (const char *const *title = WORDS("Cost", "Per pass", "Median time"); *title; title++)
		sheet_figure_column(sheet, "%s", *title);
	for (size_t i = 0; i < TOKEN_KINDS; i++)
		if (shown[i])
			sheet_figure_column(sheet, "%s", token_titles[i]);
	if (judged)
		sheet_figure_column(sheet, "Judge cost");
	for (const struct arm *arm = report->arms; arm < report->arms + report->arm_count; arm++) {
		sheet_entry(sheet, TONE_PLAIN, "%s", arm->name);
		sheet_entry_owned(sheet, TONE_PLAIN, say_total(&arm->cost, 1, arm->undercounted, say_usd));
		sheet_entry_owned(sheet, TONE_PLAIN,
		                  say_total(&arm->cost, (double)arm->counts.passes, arm->undercounted, say_usd));
		sheet_entry_owned(sheet, TONE_PLAIN, say_seconds(arm->median_seconds));
		for (size_t i = 0; i < TOKEN_KINDS; i++)
			if (shown[i])
				sheet_entry_owned(sheet, TONE_PLAIN,
				                  say_total(&arm->tokens[i], 1, arm->undercounted, say_amount));
		if (judged)
			sheet_entry_owned(sheet, TONE_PLAIN,
			                  say_total(&arm->judge_cost, arm->judge_cost.with || arm->judge_cost.without,
			                            false, say_usd));
	}
}

static void add_notes(const struct report *report, struct sheet *sheet)
{
	size_t by_judge = 0, by_person = 0, touched = 0;
	bool scripted = false, lower_bounds = false;

	for (const struct arm *arm = report->arms; arm < report->arms + report->arm_count; arm++) {
		by_judge += arm->by_judge;
		by_person += arm->by_person;
		touched += arm->touched_tests;
		scripted |= arm->scripted;
		lower_bounds |= arm->undercounted || (arm->cost.without && arm->cost.known > 0);
	}
	if (report->tasks.list.count > 1)
		sheet_paragraph(sheet, TONE_QUIET, "Rates are about these tasks, and every task weighs the same.");
	else
		sheet_paragraph(sheet, TONE_QUIET, "Rates are about this one task.");
	if (scripted)
		sheet_paragraph(sheet, TONE_QUIET,
		                "A scripted model plays fixed steps: it says nothing about any real model.");
	if (by_judge)
		sheet_paragraph(sheet, TONE_QUIET, "%zu verdict%s model-judged; the judge's cost is kept apart.",
		                by_judge, by_judge == 1 ? " is" : "s are");
	if (by_person)
		sheet_paragraph(sheet, TONE_QUIET, "A person decided %zu verdict%s.", by_person, str_plural(by_person));
	if (touched)
		sheet_paragraph(sheet, TONE_QUIET,
		                "%zu trial%s changed protected files; those changes were not verified.", touched,
		                str_plural(touched));
	if (lower_bounds)
		sheet_paragraph(sheet, TONE_QUIET, "≥ marks a lower bound: the usage of some requests is not known.");
}

void overview_figures(const struct report *report, struct sheet *sheet)
{
	add_rates(report, sheet);
	add_mishaps(report, sheet);
	add_costs(report, sheet);
	add_notes(report, sheet);
}

struct grid_row {
	size_t task;
	double interest;
};

static int by_task(const void *left, const void *right)
{
	const struct grid_row *a = left, *b = right;

	return (a->task > b->task) - (a->task < b->task);
}

static int by_interest(const void *left, const void *right)
{
	const struct grid_row *a = left, *b = right;

	if (a->interest != b->interest)
		return a->interest > b->interest ? -1 : 1;
	return by_task(a, b);
}

/* How far apart the arms are on a task; among equals, the harder task comes first. */
static double interest_of(const struct report *report, size_t task)
{
	double lowest = 1, highest = 0;

	for (const struct arm *arm = report->arms; arm < report->arms + report->arm_count; arm++) {
		const struct cell *cell = arm_cell(arm, report_task(report, task));

		lowest = fmin(lowest, cell ? counts_rate(&cell->counts) : NAN);
		highest = fmax(highest, cell ? counts_rate(&cell->counts) : NAN);
	}
	return highest - lowest - lowest / 1000;
}

static void add_cell(struct sheet *sheet, const struct cell *cell)
{
	if (!cell) {
		sheet_entry(sheet, TONE_QUIET, "-");
		return;
	}

	enum tone tone = TONE_PLAIN;

	if (counts_decided(&cell->counts) < cell->trial_count)
		tone = TONE_WARNING;
	else if (!cell->counts.fails || !cell->counts.passes)
		tone = cell->counts.passes ? TONE_GOOD : TONE_BAD;
	sheet_entry_owned(sheet, tone, say_counts(&cell->counts));
}

static void add_grid(const struct report *report, size_t most_tasks, struct sheet *sheet)
{
	size_t tasks = report->tasks.list.count, shown = tasks < most_tasks ? tasks : most_tasks;
	struct grid_row *rows = mem_new(tasks, sizeof(*rows));

	for (size_t i = 0; i < tasks; i++)
		rows[i] = (struct grid_row){ i, interest_of(report, i) };
	qsort(rows, tasks, sizeof(*rows), by_interest);
	qsort(rows, shown, sizeof(*rows), by_task);

	sheet_heading(sheet, "Passes by task");
	sheet_grid(sheet, "Task");
	for (const struct arm *arm = report->arms; arm < report->arms + report->arm_count; arm++)
		sheet_figure_column(sheet, "%s", arm->name);
	for (size_t i = 0; i < shown; i++) {
		sheet_entry(sheet, TONE_PLAIN, "%s", report_task(report, rows[i].task));
		for (const struct arm *arm = report->arms; arm < report->arms + report->arm_count; arm++)
			add_cell(sheet, arm_cell(arm, report_task(report, rows[i].task)));
	}
	if (shown < tasks)
		sheet_paragraph(
		        sheet, TONE_QUIET,
		        "These are the %zu of %zu tasks where the arms differ or fail most. The HTML report has all.",
		        shown, tasks);
	if (counts_decided(&report->counts) < report->trial_count)
		sheet_paragraph(sheet, TONE_QUIET,
		                "Left out of the rates: E is an ERROR, P is PENDING, N has not run.");
	free(rows);
}

static char *describe_failure(const struct report *report, const struct failure *failure)
{
	const struct trial *trial = failure->first;
	AUTO_STRV struct strv context = { 0 };

	if (failure->one_task && report->tasks.list.count > 1)
		strv_add(&context, report_task(report, trial->task));
	if (failure->one_arm && report->arm_count > 1)
		strv_add(&context, report_arm_of(report, trial)->name);
	if (trial->verdict == VERDICT_FAIL && trial->ended && !str_equal(trial->ended, "done"))
		strv_format(&context, "agent ended by %s", trial->ended);

	AUTO_STR char *where = strv_join(&context, ", ");

	return context.count ? str_format("%s (%s)", trial->detail, where) : str_copy(trial->detail);
}

static void add_failures(const struct report *report, struct sheet *sheet)
{
	size_t shown = 0, others = 0;
	bool error_shown = false;

	sheet_heading(sheet, "Commonest reasons for not passing");
	sheet_table(sheet, "Reason");
	sheet_figure_column(sheet, "Trials");
	sheet_text_column(sheet, "Detail");
	for (size_t i = 0; i < report->failure_count; i++) {
		const struct failure *failure = &report->failures[i];
		bool is_error = failure->first->verdict == VERDICT_ERROR;

		/* However rare, an ERROR is something that the reader can mend. */
		if (shown >= MOST_FAILURES && (error_shown || !is_error)) {
			others += failure->count;
			continue;
		}
		shown++;
		error_shown |= is_error;
		sheet_entry(sheet, is_error ? TONE_WARNING : TONE_BAD, "%s %s", verdict_name(failure->first->verdict),
		            failure->first->reason);
		sheet_entry(sheet, TONE_PLAIN, "%zu", failure->count);
		sheet_entry_owned(sheet, TONE_PLAIN, describe_failure(report, failure));
	}
	if (others)
		sheet_paragraph(sheet, TONE_QUIET, "%zu more trial%s had other reasons.", others, str_plural(others));
}

static void add_comparisons(const struct report *report, struct sheet *sheet)
{
	const struct comparison *first = report->comparisons, *end = first + report->comparison_count;

	sheet_heading(sheet, "Against %s, with 95%% intervals", first->base->label);
	sheet_table(sheet, "Model");
	for (const char *const *title = WORDS("Rate, in points", "Cost", "Time"); *title; title++)
		sheet_figure_column(sheet, "%s", *title);
	for (const struct comparison *comparison = first; comparison < end; comparison++) {
		sheet_entry(sheet, TONE_PLAIN, "%s", comparison->other->name);
		sheet_entry_owned(sheet, conclusion_tone(comparison->conclusion),
		                  say_difference(comparison->difference));
		sheet_entry_owned(sheet, TONE_PLAIN, say_ratio(comparison->cost));
		sheet_entry_owned(sheet, TONE_PLAIN, say_ratio(comparison->time));
	}
	for (const struct comparison *comparison = first; comparison < end; comparison++) {
		AUTO_STR char *finding = say_comparison(comparison, comparison->other->name, comparison->base->name);

		sheet_paragraph(sheet, conclusion_tone(comparison->conclusion), "%s", finding);
	}
}

void overview_build(const struct report *report, size_t most_tasks, struct sheet *sheet)
{
	add_title(report, sheet);
	if (report->arm_count) {
		overview_figures(report, sheet);
		add_grid(report, most_tasks, sheet);
	}
	if (report->failure_count)
		add_failures(report, sheet);
	if (report->comparison_count)
		add_comparisons(report, sheet);
	STRV_EACH(warning, &report->warnings)
		sheet_paragraph(sheet, TONE_WARNING, "Warning: %s", warning);
}
