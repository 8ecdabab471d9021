#include "pilab/workspace/new_sources.h"

#include <string.h>

#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/workspace/pattern.h"

/* What a test has and a source seldom does. */
static const char *const test_signs[] = {
	"node:test",
	"node:assert",
	"require('assert')",
	"require(\"assert\")",
	"from 'assert'",
	"from \"assert\"",
	"vitest",
	"@jest/",
	"\ndescribe(",
	"\nit(",
	"\ntest(",
	"\nbefore",
	"\nafter",
	"import pytest",
	"from pytest",
	"unittest",
	"\ndef test",
	"\n#[test]",
	"org.junit",
	"org.testng",
	"gtest/",
	"\"testing\"",
	"RSpec",
	NULL,
};

struct search {
	const struct rules *rules;
	const git_tree *fixture, *work;
	const struct changes *changes;
	struct strv test_names;
	struct strv open, closed; /* the folders that were looked at, by whether they take new sources */
};

static bool reads_like_a_test(const git_tree *tree, const char *path)
{
	AUTO_BUF struct buf text = { 0 };

	buf_add_char(&text, '\n');
	tree_read_file(tree, path, &text);
	for (const char *const *sign = test_signs; *sign; sign++)
		if (strstr(text.data, *sign))
			return true;
	return false;
}

struct folder_search {
	const git_tree *folder;
	const struct strv *test_names;
};

static int stop_at_test(const char *parent, const git_tree_entry *entry, void *context)
{
	const struct folder_search *search = context;
	AUTO_STR char *path = str_format("%s%s", parent, git_tree_entry_name(entry));

	return patterns_match(search->test_names, path) || reads_like_a_test(search->folder, path) ? -1 : 0;
}

static bool holds_a_test(const struct search *search, const char *path)
{
	git_tree_entry *entry = NULL;
	AUTO_TREE git_tree *folder = NULL;

	if (git_tree_entry_bypath(&entry, search->fixture, path) < 0)
		return false;
	git_tree_lookup(&folder, git_tree_owner(search->fixture), git_tree_entry_id(entry));
	git_tree_entry_free(entry);
	return !folder || git_tree_walk(folder, GIT_TREEWALK_PRE, stop_at_test,
	                                &(struct folder_search){ folder, &search->test_names }) < 0;
}

static bool is_used_by_sources(const struct search *search, const char *folder)
{
	STRV_EACH(path, &search->changes->permitted) {
		AUTO_BUF struct buf text = { 0 };

		if (tree_read_file(search->work, path, &text) && str_count_word(buf_str(&text), folder))
			return true;
	}
	return false;
}

static bool takes_sources(const struct search *search, const char *folder)
{
	const struct rules *rules = search->rules;

	if (rules->hidden && tree_has(rules->hidden, folder))
		return false;
	if (strchr(folder, '/'))
		return !holds_a_test(search, folder);
	if (tree_has(search->fixture, folder))
		return false;
	/* Runners take whatever lies in a test folder at the top for a test, and agents put their scratch files there.
	 */
	return str_equal(folder, "spec") || tree_has(rules->solution, folder) || is_used_by_sources(search, folder);
}

static bool is_open(struct search *search, const char *folder)
{
	if (!strv_has(&search->open, folder) && !strv_has(&search->closed, folder))
		strv_add(takes_sources(search, folder) ? &search->open : &search->closed, folder);
	return strv_has(&search->open, folder);
}

static bool is_new_source(struct search *search, const char *path)
{
	if (tree_has(search->fixture, path) || patterns_match(&search->rules->protect_always, path) ||
	    str_in(path_base(path), RULES_DOUBTFUL_FOLDERS))
		return false;
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		AUTO_STR char *folder = str_copy_n(path, (size_t)(slash - path));

		if (str_in(path_base(folder), RULES_DOUBTFUL_FOLDERS) && !is_open(search, folder))
			return false;
	}
	return !reads_like_a_test(search->work, path);
}

void new_sources_find(const struct rules *rules, const git_tree *fixture, const git_tree *work,
                      const struct changes *changes, struct strv *sources)
{
	struct search search = { .rules = rules, .fixture = fixture, .work = work, .changes = changes };

	rules_add_tests(&search.test_names);
	STRV_EACH(path, &changes->touched)
		if (is_new_source(&search, path))
			strv_add(sources, path);
	strv_sort(sources);
	strv_free(&search.test_names);
	strv_free(&search.open);
	strv_free(&search.closed);
}
