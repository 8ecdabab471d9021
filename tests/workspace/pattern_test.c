#include "../support/unit.h"

#include "pilab/workspace/pattern.h"

static bool matches(const char *pattern, const char *path)
{
	AUTO_STRV struct strv patterns = { 0 };

	patterns_add(&patterns, pattern);
	return patterns_match(&patterns, path);
}

TEST(a_bare_name_matches_at_any_depth)
{
	assert_true(matches("*.pyc", "a/b/c.pyc"));
	assert_true(matches("test", "src/test/a.java"));
	assert_true(matches("test/", "src/test/a.java"));
	assert_true(matches("*", ".hidden"));
	assert_false(matches("test", "src/latest/a.java"));
}

TEST(a_slash_starts_at_the_top)
{
	assert_true(matches("src/**", "src/a/b.c"));
	assert_true(matches("./src", "src/a"));
	assert_true(matches("src/**/*.c", "src/b.c"));
	assert_true(matches("**/gen/*.c", "a/gen/b.c"));
	assert_false(matches("src/**", "lib/src/a"));
	assert_false(matches("src/*.c", "src/a/b.c"));
	assert_false(matches("/a", "b/a"));
}

TEST(braces_classes_and_literal_names)
{
	assert_true(matches("{a,b/{c,d}}.[ch]", "b/d.h"));
	assert_true(matches("x{,.py}", "x"));
	assert_true(matches("pages/[id].js", "pages/[id].js"));
	assert_false(matches("{a,b}.c", "c.c"));
}

TEST(the_last_pattern_decides)
{
	AUTO_STRV struct strv patterns = { 0 };

	strv_add(&patterns, "build", "!build/keep");
	assert_true(patterns_match(&patterns, "build/out"));
	assert_false(patterns_match(&patterns, "build/keep"));
	assert_false(patterns_cover(&patterns, "build"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_bare_name_matches_at_any_depth),
		cmocka_unit_test(a_slash_starts_at_the_top),
		cmocka_unit_test(braces_classes_and_literal_names),
		cmocka_unit_test(the_last_pattern_decides),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
