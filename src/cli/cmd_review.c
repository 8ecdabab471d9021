#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

#include "pilab/base/interrupt.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/cli/console.h"
#include "pilab/cli/interview.h"
#include "pilab/cli/steps.h"
#include "pilab/report/wording.h"
#include "pilab/store/folder.h"

/* The hearings to ask about, as places in the docket. */
struct agenda {
	size_t *places, count;
};

static void agenda_free(struct agenda *agenda)
{
	free(agenda->places);
}

static bool matches(const char *pattern, const struct hearing *hearing)
{
	const char *name = json_str(hearing->task, "name");

	return str_equal(pattern, name) || fnmatch(pattern, name, 0) == 0;
}

static bool is_wanted(const struct hearing *hearing, const struct arguments *args, const struct strv *patterns)
{
	bool named = !patterns->count;

	STRV_EACH(pattern, patterns)
		named |= matches(pattern, hearing);
	if (arguments_has(args, "pending"))
		return named && result_verdict(hearing->result) == VERDICT_PENDING;
	return named && (arguments_has(args, "again") || review_verdict(hearing->result, "person") == VERDICT_PENDING);
}

static bool draw_up(struct agenda *agenda, const struct docket *docket, const struct arguments *args, struct error *err)
{
	AUTO_STRV struct strv patterns = { 0 };

	arguments_values(args, "task", &patterns);
	STRV_EACH(pattern, &patterns) {
		size_t at = 0;

		while (at < docket->count && !matches(pattern, &docket->items[at]))
			at++;
		if (at == docket->count)
			return fail(err, "--task: '%s' matches no task that has a diff to review", pattern);
	}
	agenda->places = mem_new(docket->count + 1, sizeof(size_t));
	for (size_t i = 0; i < docket->count && !arguments_has(args, "summary"); i++)
		if (is_wanted(&docket->items[i], args, &patterns))
			agenda->places[agenda->count++] = i;
	if (agenda->count && !(isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)))
		return fail(
		        err,
		        "review asks a person about %zu diff%s, but its %s is not a terminal; run it at one, or use --summary",
		        agenda->count, str_plural(agenda->count), isatty(STDIN_FILENO) ? "output" : "input");
	return true;
}

static bool go_through(const struct agenda *agenda, struct docket *docket, struct error *err)
{
	for (size_t at = 0; at < agenda->count;) {
		struct hearing *hearing = &docket->items[agenda->places[at]];
		AUTO_STR char *note = NULL;
		enum reply reply = interview(hearing, at + 1, agenda->count, &note);

		if (reply == REPLY_QUIT)
			break;
		if (reply == REPLY_BACK) {
			at -= at > 0;
			continue;
		}
		if (reply != REPLY_SKIP &&
		    !hearing_decide(hearing, reply == REPLY_PASS ? VERDICT_PASS : VERDICT_FAIL, note, err))
			return fail(err, "this decision is not saved, though the earlier ones are");
		at++;
	}
	return true;
}

static void print_agreement(const struct docket *docket)
{
	struct agreement agreement = docket_agreement(docket);
	size_t both = agreement.same + agreement.only_judge_passes + agreement.only_person_passes;

	if (!both) {
		puts("No diff has the verdicts of both a person and a judge, so their agreement is unknown.");
		return;
	}

	struct estimate rate = stats_rate(&(struct tally){ (double)agreement.same, (double)both }, 1);
	AUTO_STR char *percent = say_percent(rate.value);
	AUTO_STR char *interval = say_rate_interval(rate);

	printf("Person and judge agree on %zu of %zu: %s (95%% interval %s).\n", agreement.same, both, percent,
	       interval);
	if (agreement.same < both)
		printf("The judge passed %zu that the person failed, and failed %zu that the person passed:\n",
		       agreement.only_judge_passes, agreement.only_person_passes);
	for (size_t i = 0; i < docket->count; i++)
		if (hearing_is_disputed(&docket->items[i]))
			console_print(stdout, "  %s: the judge said %s\n", docket->items[i].dir,
			              verdict_name(review_verdict(docket->items[i].result, "judge")));
}

static void print_summary(const struct docket *docket)
{
	size_t by_person = 0, pending = docket_pending(docket);

	if (!docket->count) {
		puts("Nothing to review: no trial here both has a rubric and passed its tests.");
		return;
	}
	for (size_t i = 0; i < docket->count; i++)
		by_person += review_verdict(docket->items[i].result, "person") != VERDICT_PENDING;
	printf("%zu diff%s: %zu decided by a person, %zu by the judge alone, %zu PENDING.\n", docket->count,
	       str_plural(docket->count), by_person, docket->count - by_person - pending, pending);
	print_agreement(docket);
}

static bool open_runs(struct docket *docket, const struct strv *runs, const struct arguments *args, struct error *err)
{
	if (arguments_has(args, "pending") && arguments_has(args, "again"))
		return fail(err, "give --pending or --again, not both");
	if (!runs->count)
		return fail(err, "'%s' is not a run's folder, and holds none", args->operands.items[0]);
	STRV_EACH(run, runs)
		if (!docket_add_run(docket, run, !arguments_has(args, "summary"), err))
			return false;
	STRV_EACH(why, &docket->unreadable)
		console_warn("a trial is left out: %s", why);
	return true;
}

static void save_pages(const char *dir, const struct strv *runs)
{
	AUTO_STR char *pooled = path_join(dir, "report.html");

	STRV_EACH(run, runs)
		steps_save_page(run);
	if (!folder_is_run(dir) && path_is_file(pooled))
		steps_save_page(dir);
}

static int review(const struct arguments *args)
{
	AUTO_ERROR struct error err = { 0 };
	AUTO_STRV struct strv runs = { 0 };
	AUTO_DOCKET struct docket docket = { 0 };
	AUTO(agenda_free) struct agenda agenda = { 0 };

	interrupt_catch();
	folder_find_runs(args->operands.items[0], &runs);
	if (!open_runs(&docket, &runs, args, &err) || !draw_up(&agenda, &docket, args, &err))
		return console_fail(EXIT_USAGE, &err);

	bool saved = go_through(&agenda, &docket, &err);

	if (agenda.count) {
		save_pages(args->operands.items[0], &runs);
		putchar('\n');
	}
	print_summary(&docket);
	return saved && !interrupt_signal() ? EXIT_OK : console_fail(EXIT_INCOMPLETE, &err);
}

const struct command command_review = {
	.name = "review",
	.operands = "DIR",
	.least = 1,
	.most = 1,
	.summary = "Judge the diffs of tasks with a rubric, blind to the model",
	.details = "It shows each diff that no person has decided, in shuffled order, without its\n"
	           "model, its condition or the judge's verdict. Your word decides a PENDING trial\n"
	           "and overrules the judge, and is saved at once. At the end it says how often you\n"
	           "and the judge agree.",
	.examples = WORDS("pilab review runs/today", "pilab review runs/today --summary"),
	.options =
	        (const struct option[]){
	                { "pending", NULL, "only the diffs that nobody has decided", 0 },
	                { "again", NULL, "also the diffs that a person has decided", 0 },
	                { "task", "GLOB", "ask only about these tasks; may be repeated", 0 },
	                { "summary", NULL, "ask nothing; print the counts and the agreement", 0 },
	                { 0 },
	        },
	.run = review,
};
