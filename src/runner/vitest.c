/* Vitest. A test is named by the describe() blocks around it. */

#include "pilab/base/str.h"
#include "pilab/runner/journal.h"
#include "pilab/runner/runner.h"

static enum case_kind classify(const struct test_case *test, const git_tree *tree)
{
	/* A file that did not load, or whose hook failed, is named after itself. In JUnit that is its class too. */
	bool is_file = *test->group ? str_equal(test->name, test->group) && tree && tree_has(tree, test->name)
	                            : str_equal(test->name, test->file);

	return is_file && test->status == TEST_FAILED ? CASE_PLACEHOLDER : CASE_TEST;
}

const struct runner vitest_runner = {
	.name = "vitest",
	.suffix = ".jsonl",
	.read = journal_read,
	.classify = classify,
};
