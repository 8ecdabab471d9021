#include "pilab/store/review.h"

#include "pilab/base/clock.h"
#include "pilab/base/str.h"
#include "pilab/base/utf8.h"
#include "pilab/format/digest.h"

enum verdict review_verdict(const cJSON *result, const char *who)
{
	enum verdict verdict = result_verdict(json_get(json_get(result, "review"), who));

	return verdict == VERDICT_ERROR ? VERDICT_PENDING : verdict;
}

bool review_decides(const cJSON *result)
{
	return result_verdict(result) == VERDICT_PENDING ||
	       str_in(json_str(result, "decided_by"), WORDS("judge", "person"));
}

/* A decision holds only for the rubric that it was made by. What the judge cost stays on record. */
static void bind_to_rubric(cJSON *result, const char *rubric)
{
	AUTO_STR char *digest = digest_str(rubric);
	cJSON *review = cJSON_IsObject(json_get(result, "review")) ? json_get(result, "review")
	                                                           : json_set_object(result, "review");

	if (str_equal(json_str(review, "rubric_hash"), digest))
		return;
	if (json_get(review, "rubric_hash")) {
		json_unset(review, "person");
		if (cJSON_IsObject(json_get(review, "judge"))) {
			json_set_str(json_get(review, "judge"), "verdict", NULL);
			json_set_str(json_get(review, "judge"), "reasons", "the rubric has changed since");
		}
	}
	json_set_str(review, "rubric_hash", digest);
}

void review_apply(cJSON *result, const char *rubric)
{
	bool tests_passed = result_verdict(result) == VERDICT_PASS || review_decides(result);

	json_set_str(result, "decided_by", result_verdict(result) == VERDICT_ERROR ? NULL : "tests");
	if (!rubric || !tests_passed)
		return;
	bind_to_rubric(result, rubric);

	const char *who = review_verdict(result, "person") != VERDICT_PENDING ? "person" : "judge";
	enum verdict verdict = review_verdict(result, who);
	const char *words = json_str_or(json_get(json_get(result, "review"), who),
	                                str_equal(who, "judge") ? "reasons" : "note", "");
	AUTO_STR char *lead = verdict == VERDICT_PENDING
	                              ? str_copy("waits for a judge or 'pilab review'")
	                              : str_format("%s by %s", verdict == VERDICT_PASS ? "accepted" : "rejected",
	                                           str_equal(who, "judge") ? "the judge model" : "a person");
	AUTO_STR char *detail = *words ? str_format("%s: %s", lead, words) : str_copy(lead);

	result_set_verdict(result, verdict,
	                   verdict == VERDICT_PASS   ? "passed"
	                   : verdict == VERDICT_FAIL ? "rejected"
	                                             : "review",
	                   detail);
	json_set_str(result, "decided_by", verdict == VERDICT_PENDING ? NULL : who);
}

void review_by_person(cJSON *result, const char *rubric, enum verdict verdict, const char *note)
{
	AUTO_STR char *now = clock_stamp();
	AUTO_STR char *line = utf8_line(note, 4000);

	bind_to_rubric(result, rubric);

	cJSON *person = json_set_object(json_get(result, "review"), "person");

	json_set_str(person, "verdict", verdict_name(verdict));
	json_set_str(person, "note", line);
	json_set_str(person, "at", now);
	review_apply(result, rubric);
}

char *review_discarded(const cJSON *result)
{
	AUTO_STRV struct strv paths = { 0 };

	json_strings(json_get(result, "tests_touched"), &paths);
	json_strings(json_get(result, "not_editable"), &paths);

	AUTO_STR char *list = strv_join(&paths, ", ");

	return utf8_line(list, 20000);
}
