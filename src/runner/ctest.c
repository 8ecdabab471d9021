/*
 * CTest, by its LastTest.log. That says "Test Passed." of a test that never ran, so the report starts with CTest's
 * lists of the others, as lines "failed N:NAME" and "skipped N:NAME".
 *
 * CTest passes any program that exits 0, even half-way. So where a framework tells in the output how far it came, that
 * becomes subtests, as in "unit > Calc.Add".
 */

#include <string.h>

#include "pilab/base/str.h"
#include "pilab/base/strv.h"
#include "pilab/runner/text_report.h"

#define WHOLE_RUN "to its end"

enum {
	MOST_NOT_PASSED = 1000000
};

/* How the last lines of Catch2, doctest and Boost.Test start. */
static const char *const summaries[] = { "All tests passed (",
	                                 "test cases: ", "[doctest] Status: ", "*** No errors detected", NULL };

struct reading {
	struct case_sink sink;
	struct strv failed, skipped; /* sorted once the log begins */
	bool is_in_log, is_in_output;
	char *test, *previous;
	enum test_status status; /* of `test` */
	char *subtest;           /* under way */
	bool has_subtests, has_failed_subtest, has_summary;
};

/* CTest has the last word: with WILL_FAIL, it passes a program that fails. */
static void end_subtest(struct reading *reading, enum test_status status)
{
	if (!reading->subtest)
		return;
	if (reading->status == TEST_SKIPPED || (status == TEST_FAILED && reading->status == TEST_PASSED))
		status = reading->status;
	text_report_add(&reading->sink, "", reading->test, reading->subtest, status);
	reading->has_subtests = true;
	reading->has_failed_subtest |= status == TEST_FAILED;
	drop_str(&reading->subtest);
}

static void take_output(struct reading *reading, const char *line)
{
	const char *start = strstr(line, "[ RUN      ] ");

	if (start && !reading->subtest)
		reading->subtest = str_copy(start + strlen("[ RUN      ] "));
	if (!reading->subtest) {
		for (const char *const *summary = summaries; *summary; summary++)
			reading->has_summary |= str_starts(line, *summary);
	} else if (!strstr(line, reading->subtest)) {
		return;
	} else if (strstr(line, "[       OK ] ")) {
		end_subtest(reading, TEST_PASSED);
	} else if (strstr(line, "[  FAILED  ] ")) {
		end_subtest(reading, TEST_FAILED);
	} else if (strstr(line, "[  SKIPPED ] ")) {
		end_subtest(reading, TEST_SKIPPED);
	}
}

static void end_test(struct reading *reading)
{
	if (reading->subtest) {
		text_report_add(&reading->sink, "", reading->test, reading->subtest,
		                reading->status == TEST_SKIPPED ? TEST_SKIPPED : TEST_FAILED);
		drop_str(&reading->subtest);
	} else if (!reading->has_subtests && reading->has_summary) {
		text_report_add(&reading->sink, "", reading->test, WHOLE_RUN, reading->status);
	} else if (!reading->has_subtests || (reading->status == TEST_FAILED && !reading->has_failed_subtest)) {
		text_report_add(&reading->sink, "", "", reading->test, reading->status);
	}
	reading->has_subtests = reading->has_failed_subtest = reading->has_summary = false;
	drop_str(&reading->test);
}

/* The line is "3/10 Test: NAME". With --repeat a test comes several times in a row, and counts once. */
static void begin_test(struct reading *reading, const char *line)
{
	const char *rest = line + strspn(line, "0123456789/");

	if (rest == line || !str_starts(rest, " Test: ") || str_equal(line, reading->previous))
		return;
	str_set(&reading->previous, str_copy(line));
	str_set(&reading->test, str_copy(rest + strlen(" Test: ")));

	AUTO_STR char *entry = str_format("%.*s:%s", (int)strcspn(line, "/"), line, reading->test);

	reading->status = strv_has_sorted(&reading->failed, entry)    ? TEST_FAILED
	                  : strv_has_sorted(&reading->skipped, entry) ? TEST_SKIPPED
	                                                              : TEST_PASSED;
}

static void take_list_line(struct reading *reading, const char *line)
{
	struct strv *list = str_starts(line, "failed ")    ? &reading->failed
	                    : str_starts(line, "skipped ") ? &reading->skipped
	                                                   : NULL;

	if (list && list->count < MOST_NOT_PASSED)
		strv_add(list, strchr(line, ' ') + 1);
	if (list)
		return;
	strv_sort(&reading->failed);
	strv_sort(&reading->skipped);
	reading->is_in_log = true;
}

static void take_line(const char *line, void *context)
{
	struct reading *reading = context;

	if (!reading->is_in_log) {
		take_list_line(reading, line);
	} else if (!reading->is_in_output) {
		begin_test(reading, line);
		reading->is_in_output = str_equal(line, "Output:");
	} else if (str_equal(line, "<end of output>")) {
		reading->is_in_output = false;
		if (reading->test)
			end_test(reading);
	} else if (reading->test) {
		take_output(reading, line);
	}
}

static bool read_log(int fd, test_visitor *visit, void *context, struct error *err)
{
	struct reading reading = { .sink = { visit, context } };
	bool ok = text_report_read(fd, take_line, &reading, err);

	strv_free(&reading.failed);
	strv_free(&reading.skipped);
	drop_str(&reading.test);
	drop_str(&reading.previous);
	drop_str(&reading.subtest);
	return ok;
}

/* What gtest_discover_tests and catch_discover_tests put in place of the tests of a program that was not built. */
static enum case_kind classify(const struct test_case *test, const git_tree *tree)
{
	(void)tree;
	return test->status != TEST_PASSED && (str_ends(test->name, "_NOT_BUILT") || strstr(test->name, "_NOT_BUILT-"))
	               ? CASE_PLACEHOLDER
	               : CASE_TEST;
}

const struct runner ctest_runner = {
	.name = "ctest",
	.suffix = ".log",
	.read = read_log,
	.classify = classify,
};
