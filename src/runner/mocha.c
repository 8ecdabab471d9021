/* Mocha. A test is named by the describe() blocks around it. */

#include "pilab/base/str.h"
#include "pilab/runner/journal.h"
#include "pilab/runner/runner.h"

static enum case_kind classify(const struct test_case *test, const git_tree *tree)
{
	bool is_hook = str_mentions(test->name, WORDS("\"before all\" hook", "\"before each\" hook",
	                                              "\"after each\" hook", "\"after all\" hook"));
	bool is_outside = str_in(test->name, WORDS("Exception during run", "Uncaught error outside test suite"));

	(void)tree;
	return (is_hook || is_outside) && test->status == TEST_FAILED ? CASE_PLACEHOLDER : CASE_TEST;
}

const struct runner mocha_runner = {
	.name = "mocha",
	.suffix = ".jsonl",
	.read = journal_read,
	.classify = classify,
};
