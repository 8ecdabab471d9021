/* Jest. A test is named by the describe() blocks around it. */

#include "pilab/base/str.h"
#include "pilab/runner/journal.h"
#include "pilab/runner/runner.h"

static enum case_kind classify(const struct test_case *test, const git_tree *tree)
{
	(void)tree;
	/* jest-junit has these words as the class. */
	return str_starts(test->name, "Test suite failed to run") || str_starts(test->group, "Test suite failed to run")
	               ? CASE_PLACEHOLDER
	               : CASE_TEST;
}

const struct runner jest_runner = {
	.name = "jest",
	.suffix = ".jsonl",
	.read = journal_read,
	.classify = classify,
};
