/* `node --test`, and a script that uses node:test. A test is named by the suites around it. */

#include <string.h>

#include "pilab/runner/runner.h"

/* Node reports a file as a test of its own when the file reported none. */
static enum case_kind classify(const struct test_case *test, const git_tree *tree)
{
	AUTO_BUF struct buf source = { 0 };

	if (*test->group || !tree || !strchr(test->name, '.') || !tree_read_file(tree, test->name, &source))
		return CASE_TEST;
	return strstr(buf_str(&source), "node:test") ? CASE_EMPTY_FILE : CASE_SCRIPT;
}

const struct runner node_runner = {
	.name = "node",
	.suffix = ".xml",
	.read = junit_read,
	.classify = classify,
	.counts_beside_own_report = true,
};
