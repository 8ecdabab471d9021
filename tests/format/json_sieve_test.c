#include "../support/unit.h"

#include "pilab/format/json.h"

static char *sieved(const char *text)
{
	put_file("a.json", text);

	AUTO_JSON cJSON *json = json_read_only("a.json", WORDS("a", "b"), NULL);

	return json ? json_print(json) : NULL;
}

TEST(other_members_go_from_any_place_and_depth)
{
	assert_made(
	        sieved("{\"x\": 1, \"y\": [2, {\"a\": 3}], \"a\": [{\"b\": 4, \"x\": {}}, {\"x\": 5}],\n\"z\": 6, \"b\": 7}"),
	        "{\"a\":[{\"b\":4},{}],\"b\":7}");
}

TEST(strings_may_hold_anything)
{
	assert_made(sieved("{\"x\": \"}\\\",\\\\\", \"a\": [\"x\", \" \\\"x\\\": \\\\\"]}"),
	            "{\"a\":[\"x\",\" \\\"x\\\": \\\\\"]}");
}

TEST(a_file_that_is_cut_short_is_refused)
{
	for (const char *const *text =
	             WORDS("", "{\"", "{\"x\"", "{\"x\":", "{\"a\": 1, \"x\": [1", "\"x\": 1", "{\"a\":: 1}");
	     *text; text++)
		assert_null(sieved(*text));
	assert_null(json_read_only("missing", WORDS("a"), NULL));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		IN_SCRATCH(other_members_go_from_any_place_and_depth),
		IN_SCRATCH(strings_may_hold_anything),
		IN_SCRATCH(a_file_that_is_cut_short_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
