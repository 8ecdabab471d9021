#include "../support/unit.h"

#include "pilab/import/language.h"

static char *enabled(const char *name, const char *text)
{
	const struct language *language = languages;

	while (!str_equal(language->name, name))
		language++;
	return language->enable_tests(text);
}

TEST(jest_loses_its_x_and_nothing_else)
{
	assert_made(enabled("javascript", "xtest('a');\n  xit('b'); xdescribe('c'); xtest.each([1])"),
	            "test('a');\n  it('b'); describe('c'); test.each([1])");
	assert_made(enabled("javascript", "exit(1); a.xit(2); test.skip('slow')"),
	            "exit(1); a.xit(2); test.skip('slow')");
}

TEST(junit_loses_disabled_with_any_arguments)
{
	assert_made(
	        enabled("java", "a\n  @Disabled\n  @Disabled(\"x :) \\\" y\")\r\n  @Test @Disabled (\n\"z\") void b"),
	        "a\n  @Test void b");
	assert_made(enabled("java", "import api.Disabled;\n@DisabledOnOs(MAC)\n"),
	            "import api.Disabled;\n@DisabledOnOs(MAC)\n");
	assert_made(enabled("java", "@Disabled(\"never closed"), "");
}

TEST(cargo_loses_ignore)
{
	assert_made(enabled("rust", "#[test]\n#[ignore]\n#[ignore = \"a]\"]\nfn a() {}"), "#[test]\nfn a() {}");
}

TEST(only_the_versions_of_dependencies_are_loosened)
{
	assert_made(language_loosen_crates("[package]\nversion = \"1\"\n\n[dependencies]\nrand = \"0.3\"\n"
	                                   "own = { path = \"x\" }"),
	            "[package]\nversion = \"1\"\n\n[dependencies]\nrand = \"*\"\nown = { path = \"x\" }\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(jest_loses_its_x_and_nothing_else),
		cmocka_unit_test(junit_loses_disabled_with_any_arguments),
		cmocka_unit_test(cargo_loses_ignore),
		cmocka_unit_test(only_the_versions_of_dependencies_are_loosened),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
