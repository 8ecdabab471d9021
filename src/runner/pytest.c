/* pytest. A test is named by its module and class, as in "tests.test_calc.TestAdd > test_zero". */

#include "pilab/base/str.h"
#include "pilab/runner/runner.h"

static enum case_kind classify(const struct test_case *test, const git_tree *tree)
{
	(void)tree;
	return str_equal(test->message, "collection failure") ? CASE_PLACEHOLDER : CASE_TEST;
}

const struct runner pytest_runner = {
	.name = "pytest",
	.suffix = ".xml",
	.read = junit_read,
	.classify = classify,
	.counts_beside_own_report = true,
};
