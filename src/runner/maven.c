/* Maven's Surefire and Failsafe. A test is named by its class, as in "com.example.CalcTest > adds". */

#include <string.h>

#include "pilab/base/str.h"
#include "pilab/runner/runner.h"

static bool is_class_name(const char *name)
{
	const char *last = strrchr(name, '.') ? strrchr(name, '.') + 1 : name;

	return !strchr(name, ' ') && *last >= 'A' && *last <= 'Z';
}

/* A class that fails before its tests is a case with no name, or with the class's; or with JUnit 4's word for that. */
static enum case_kind classify(const struct test_case *test, const git_tree *tree)
{
	/* In a task's own report from jest-junit or CTest, every test has its name as its class. */
	bool is_class = !*test->name || (str_equal(test->name, test->group) && is_class_name(test->name) &&
	                                 !(tree && tree_has(tree, "CMakeLists.txt")));

	return test->status != TEST_PASSED && (is_class || str_equal(test->name, "initializationError"))
	               ? CASE_PLACEHOLDER
	               : CASE_TEST;
}

const struct runner maven_runner = {
	.name = "maven",
	.suffix = ".xml",
	.read = junit_read,
	.classify = classify,
};
