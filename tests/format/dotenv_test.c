#include "../support/unit.h"

#include "pilab/format/dotenv.h"

static char *value_in(const char *text)
{
	AUTO_JSON cJSON *variables = dotenv_parse(text);

	return str_copy(json_str(variables, "K"));
}

TEST(a_variable_is_read_as_people_write_it)
{
	for (const char *const *text = WORDS("K=v", "  export  K = v \n", "K='v' # note", "K=\"v\"\n", "K=v # note\n",
	                                     "K: v\n", "set K=v\n", "$env:K = \"v\"\n", "K=old\nK=v\n",
	                                     "K=v\n# K=old\n", "some words\n\nK=v\n", "K=v\nPEM=\"a\nK=inner\n\"\n");
	     *text; text++)
		assert_made(value_in(*text), "v");
}

TEST(a_value_keeps_its_odd_characters)
{
	assert_made(value_in("K=a#b=="), "a#b==");
	assert_made(value_in("K='a # $b\\'"), "a # $b\\");
	assert_made(value_in("K=\"a\\\"b\""), "a\"b");
	assert_made(value_in("K=\nL=v"), "");
	assert_made(value_in("K= # none yet\n"), "");
}

TEST(a_bare_value_is_one_word_and_no_assignment)
{
	assert_made(dotenv_bare_value("# note\n  'sk-1' \n\n"), "sk-1");
	assert_made(dotenv_bare_value("YWJjZA==\n"), "YWJjZA==");
	for (const char *const *text = WORDS("", "# note", "K=v", "MY_KEY=", "a\nb", "two words"); *text; text++)
		assert_made(dotenv_bare_value(*text), "(NULL)");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_variable_is_read_as_people_write_it),
		cmocka_unit_test(a_value_keeps_its_odd_characters),
		cmocka_unit_test(a_bare_value_is_one_word_and_no_assignment),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
