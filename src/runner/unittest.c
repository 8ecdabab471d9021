/* unittest. A test is named as by pytest: "tests.test_calc.TestAdd > test_zero". */

#include "pilab/base/str.h"
#include "pilab/runner/journal.h"
#include "pilab/runner/runner.h"

static enum case_kind classify(const struct test_case *test, const git_tree *tree)
{
	(void)tree;
	/* A module that did not load or that skips itself becomes a test of the loader's. */
	if (str_starts(test->group, "unittest.loader."))
		return CASE_PLACEHOLDER;
	for (const char *const *hook = WORDS("setUpClass (", "setUpModule (", "tearDownClass (", "tearDownModule (");
	     *hook; hook++)
		if (str_starts(test->name, *hook))
			return CASE_PLACEHOLDER;
	return CASE_TEST;
}

const struct runner unittest_runner = {
	.name = "unittest",
	.suffix = ".jsonl",
	.read = journal_read,
	.classify = classify,
};
