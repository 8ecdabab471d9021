/* Gradle. A test is named by its class and display name, as in "com.example.CalcTest > adds()". */

#include "pilab/base/str.h"
#include "pilab/base/strv.h"
#include "pilab/runner/runner.h"

/* Gradle's names for the failure of a whole class, or of the JVM that ran it. */
static enum case_kind classify(const struct test_case *test, const git_tree *tree)
{
	(void)tree;
	return test->status == TEST_FAILED && str_in(test->name, WORDS("initializationError", "executionError",
	                                                               "classMethod", "failed to execute tests"))
	               ? CASE_PLACEHOLDER
	               : CASE_TEST;
}

const struct runner gradle_runner = {
	.name = "gradle",
	.suffix = ".xml",
	.read = junit_read,
	.classify = classify,
};
