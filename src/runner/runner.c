#include "pilab/runner/runner.h"

#include <string.h>

#include "pilab/base/str.h"

static const struct runner *const runners[] = {
	&pytest_runner, &unittest_runner, &jest_runner,  &mocha_runner,  &node_runner,  &vitest_runner,
	&go_runner,     &cargo_runner,    &maven_runner, &gradle_runner, &ctest_runner,
};

const struct runner *runner_of_report(const char *file_name)
{
	for (size_t i = 0; i < COUNT(runners); i++)
		if (str_starts(file_name, runners[i]->name) && file_name[strlen(runners[i]->name)] == '-' &&
		    str_ends(file_name, runners[i]->suffix))
			return runners[i];
	return NULL;
}

enum case_kind runner_classify(const struct runner *runner, const struct test_case *test, const git_tree *tree)
{
	enum case_kind kind = CASE_TEST;

	for (size_t i = 0; i < COUNT(runners) && kind == CASE_TEST; i++)
		if ((!runner || runner == runners[i]) && runners[i]->classify)
			kind = runners[i]->classify(test, tree);
	return kind;
}
