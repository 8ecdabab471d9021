#include "pilab/run/soundness.h"

#include <string.h>

#include "pilab/base/file.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/run/grade.h"

struct attempt {
	struct evidence evidence;
	struct changes changes;
	cJSON *result; /* judged by what this run itself showed */
	char *log_path;
};

static void attempt_free(struct attempt *attempt)
{
	evidence_free(&attempt->evidence);
	changes_free(&attempt->changes);
	drop_json(&attempt->result);
	drop_str(&attempt->log_path);
}

static bool attempt_run(struct attempt *attempt, struct grading *grading, const git_tree *work, const char *name,
                        struct error *err)
{
	AUTO_TREE git_tree *tree = grading_tree(grading, work, &attempt->changes, err);

	attempt->log_path = path_join(grading->job->scratch, name);
	if (!tree || !grading_verify(grading, tree, &attempt->changes, attempt->log_path, &attempt->evidence, err))
		return false;

	AUTO_JSON cJSON *own = evidence_known(&attempt->evidence, false);

	attempt->result = cJSON_CreateObject();
	evidence_decide(&attempt->evidence, own, attempt->result);
	return true;
}

static bool passed(const struct attempt *attempt)
{
	return result_verdict(attempt->result) == VERDICT_PASS;
}

static PRINTF(2, 3) cJSON *unsound(const struct attempt *attempt, const char *fmt, ...)
{
	AUTO_BUF struct buf log = { 0 };
	cJSON *answer = cJSON_CreateObject();
	va_list args;

	va_start(args, fmt);
	AUTO_STR char *detail = str_vformat(fmt, args);
	va_end(args);
	json_set_bool(answer, "ok", false);
	json_set_str(answer, "detail", detail);
	if (file_read(attempt->log_path, 4 * MIB, &log, NULL) && log.size) {
		const char *tail = log.size > 2000 ? strchr(log.data + log.size - 2000, '\n') : NULL;

		json_set_str(answer, "log", tail ? tail + 1 : log.data);
	}
	return answer;
}

static cJSON *sound(const struct job *job, cJSON *known, const char *untouched_detail)
{
	AUTO_BUF struct buf detail = { 0 };
	cJSON *answer = cJSON_CreateObject();
	size_t count = json_count(json_get(known, "tests"));

	buf_add_str(&detail,
	            json_true(job->task, "passes_untouched") ? "passes untouched, as it says" : "fails untouched");
	if (json_get(job->task, "files.solution"))
		buf_add_str(&detail, "; passes with its solution");
	else
		buf_format(&detail, " (%s); has no solution to show that it can pass", untouched_detail);
	if (json_true(known, "by_name"))
		buf_format(&detail, "; %zu test%s known by name", count, str_plural(count));
	else
		buf_add_str(&detail, "; its verdict rests on the exit code alone");
	json_set_bool(answer, "ok", true);
	json_set_str(answer, "detail", detail.data);
	json_set(answer, "known", known);
	return answer;
}

/* With no solution to prove otherwise, these mean that the command itself is broken. */
static bool cannot_run(const struct evidence *evidence)
{
	bool saw_tests =
	        evidence->passed.count || evidence->failed.count || evidence->hollow.count || evidence->nameless.count;

	if (saw_tests || evidence->timed_out)
		return false;
	return evidence->exit == 126 || evidence->exit == 127 || evidence->reports ||
	       str_mentions(evidence->last_line,
	                    WORDS("No module named pytest", "No module named 'pytest'", "can't open file",
	                          "cannot open", "Syntax error: ", "No rule to make target", "no makefile found",
	                          "npm error", "npm ERR!", "Could not find '"));
}

static cJSON *blame_solution(const struct attempt *solved)
{
	const struct changes *changes = &solved->changes;
	AUTO_STR char *dropped = strv_summary(changes->touched.count ? &changes->touched : &changes->not_editable, 4);
	const char *detail = json_str(solved->result, "detail");

	if (*dropped)
		return unsound(solved, "its solution does not pass (%s); its changes to %s were dropped, being %s",
		               detail, dropped, changes->touched.count ? "protected" : "not editable");
	return unsound(solved, "its solution does not pass (%s)", detail);
}

static bool all_named_before(const struct evidence *solved, const struct evidence *untouched)
{
	AUTO_JSON cJSON *before = evidence_known(untouched, true);
	AUTO_JSON cJSON *after = evidence_known(solved, false);

	return cJSON_Compare(json_get(before, "tests"), json_get(after, "tests"), true);
}

/* A name that holds a time or a random value would be missing from every trial. */
static void keep_stable_names(cJSON *known, const struct evidence *again)
{
	AUTO_JSON cJSON *second = evidence_known(again, false);
	AUTO_JSON cJSON *first = cJSON_DetachItemFromObjectCaseSensitive(known, "tests");
	cJSON *stable = json_set_array(known, "tests");
	const cJSON *other = json_first(json_get(second, "tests"));

	JSON_EACH(test, first) {
		while (other && strcmp(other->valuestring, test->valuestring) < 0)
			other = other->next;
		if (other && str_equal(other->valuestring, test->valuestring)) {
			json_push_str(stable, test->valuestring);
			other = other->next;
		}
	}
}

static cJSON *check_solution(struct grading *grading, const struct attempt *untouched, struct error *err)
{
	struct job *job = grading->job;
	AUTO(attempt_free) struct attempt solved = { 0 };
	AUTO(attempt_free) struct attempt again = { 0 };
	AUTO_TREE git_tree *work = tree_overlay(&job->objects, grading->fixture, grading->solution,
	                                        json_get(job->task, "solution_deletes"), err);

	if (!work || !attempt_run(&solved, grading, work, "solution.log", err))
		return NULL;
	if (!passed(&solved))
		return blame_solution(&solved);

	AUTO_JSON cJSON *known = evidence_known(&solved.evidence, false);

	if (untouched->evidence.has_names && !all_named_before(&solved.evidence, &untouched->evidence)) {
		if (!attempt_run(&again, grading, work, "again.log", err))
			return NULL;
		if (!passed(&again))
			return unsound(&again, "its solution passes once and then not (%s)",
			               json_str(again.result, "detail"));
		keep_stable_names(known, &again.evidence);
	}
	/* The untouched fixture may exit 0 and still fail, by lacking tests that the solution shows. */
	evidence_decide(&untouched->evidence, known, untouched->result);
	return sound(job, take_json(&known), "");
}

static cJSON *check(struct grading *grading, struct error *err)
{
	const struct job *job = grading->job;
	AUTO(attempt_free) struct attempt untouched = { 0 };
	bool has_solution = json_get(job->task, "files.solution") != NULL,
	     should_pass = json_true(job->task, "passes_untouched");

	if (!attempt_run(&untouched, grading, grading->fixture, "untouched.log", err))
		return NULL;
	if (!has_solution && cannot_run(&untouched.evidence))
		return unsound(&untouched, "its verify command cannot run, or finds no test (%s)",
		               json_str(untouched.result, "detail"));

	AUTO_JSON cJSON *answer = has_solution ? check_solution(grading, &untouched, err)
	                                       : sound(job, evidence_known(&untouched.evidence, true),
	                                               json_str(untouched.result, "detail"));

	if (!json_true(answer, "ok") || passed(&untouched) == should_pass)
		return take_json(&answer);
	if (should_pass)
		return unsound(&untouched, "it says passes_untouched, but fails (%s)",
		               json_str(untouched.result, "detail"));
	return unsound(
	        &untouched,
	        "it passes untouched, so an idle model would earn a PASS; mend its tests, or say 'passes_untouched: true'");
}

cJSON *soundness_check(struct job *job)
{
	AUTO_GRADING struct grading grading = { 0 };
	AUTO_ERROR struct error err = { 0 };
	cJSON *answer = grading_open(&grading, job, &err) ? check(&grading, &err) : NULL;

	if (!answer) {
		answer = cJSON_CreateObject();
		json_set_str(answer, "error", err.message);
	}
	return answer;
}
