#include "../support/unit.h"

#include "pilab/format/json.h"

static cJSON *parse(const char *text)
{
	return json_parse(text, strlen(text));
}

static char *reprinted(const char *text)
{
	AUTO_JSON cJSON *json = parse(text);

	return json ? json_print(json) : str_copy("refused");
}

TEST(only_one_whole_document_is_read)
{
	AUTO_STR char *deep = memset(mem_new(100001, 1), '[', 100000);

	assert_made(reprinted(" [1, 2]\n"), "[1,2]");
	assert_made(reprinted(""), "refused");
	assert_made(reprinted("{} {}"), "refused");
	assert_made(reprinted("{\"a\":"), "refused");
	assert_made(reprinted("\"\\"), "refused");
	assert_made(reprinted(deep), "refused");
	assert_null(json_parse("{}\0x", 4));
}

TEST(broken_characters_cost_only_themselves)
{
	assert_made(reprinted("\"a\\ud83dz\\ude00\""), "\"a\uFFFDz\uFFFD\"");
	assert_made(reprinted("\"\\ud83d\\ud83d\\ude00\""), "\"\uFFFD😀\"");
	assert_made(reprinted("\"a\\u0000z\xFF\""), "\"a\uFFFDz\uFFFD\"");
	assert_made(reprinted("\"\\\\ud83d\""), "\"\\\\ud83d\"");
}

TEST(getters_follow_paths_and_mind_case_and_type)
{
	AUTO_JSON cJSON *json =
	        parse("{\"usage\":{\"input\":3,\"Text\":\"x\"},\"a.b\":true,\"minus\":-1,\"huge\":1e999}");

	assert_int_equal(json_size(json, "usage.input"), 3);
	assert_string_equal(json_str(json, "usage.Text"), "x");
	assert_null(json_str(json, "usage.text"));
	assert_null(json_get(json, "usage.in"));
	assert_null(json_get(json, "usage.input.deeper"));
	assert_string_equal(json_str_or(json, "usage.input", "none"), "none");
	assert_true(isnan(json_num(json, "usage.Text")) && isnan(json_num(json, "huge")));
	assert_int_equal(json_size(json, "minus"), 0);
	assert_false(json_true(json, "a.b"));
	assert_true(cJSON_IsTrue(json_member(json, "a.b")));
	assert_null(json_get(NULL, "a.b"));
	assert_int_equal(json_count(NULL), 0);
}

TEST(arrays_are_searched_whatever_they_hold)
{
	AUTO_JSON cJSON *json = parse("[1,\"a\",{\"id\":\"x\",\"n\":1},null,{\"id\":\"x\",\"n\":2},\"b\"]");
	AUTO_STRV struct strv strings = { 0 };

	assert_int_equal(json_size(json_find(json, "id", "x"), "n"), 1);
	assert_null(json_find(json, "id", NULL));
	json_strings(json, &strings);
	assert_made(strv_join(&strings, " "), "a b");
}

TEST(setters_replace_in_place_and_write_the_unknown_as_null)
{
	AUTO_JSON cJSON *json = parse("{\"a\":1,\"A\":2,\"gone\":0}");

	json_set_str(json, "A", "\xFF");
	json_set_str(json, "text", NULL);
	json_set_num(json, "cost", NAN);
	json_set_size(json, "big", 5000000000);
	json_push_str(json_set_array(json, "list"), "x");
	json_unset(json, "gone");
	assert_made(json_print(json),
	            "{\"a\":1,\"A\":\"\uFFFD\",\"text\":null,\"cost\":null,\"big\":5000000000,\"list\":[\"x\"]}");
}

TEST(merged_and_picked_members_are_copies)
{
	AUTO_JSON cJSON *from = parse("{\"a\":[1],\"b\":2}");
	AUTO_JSON cJSON *merged = parse("{\"a\":0,\"c\":3}");
	AUTO_JSON cJSON *picked = parse("{}");

	json_merge(merged, from);
	json_pick(picked, from, WORDS("b", "missing"));
	drop_json(&from);
	assert_made(json_print(merged), "{\"a\":[1],\"c\":3,\"b\":2}");
	assert_made(json_print(picked), "{\"b\":2}");
}

TEST(a_file_makes_the_round_trip_and_a_cut_one_is_named)
{
	AUTO_ERROR struct error err = { 0 };
	AUTO_JSON cJSON *written = parse("{\"cost\":0.01068}");

	assert_true(json_write("a.json", written, &err));

	AUTO_JSON cJSON *read = json_read("a.json", &err);

	assert_made(json_print(read), "{\"cost\":0.01068}");
	put_file("cut.json", "{\"cost\":");
	assert_null(json_read("cut.json", &err));
	assert_string_equal(err.message, "'cut.json' is not valid JSON");
}

static void note_line(const cJSON *line, void *seen)
{
	buf_format(seen, "%zu ", json_size(line, "n"));
}

TEST(lines_that_are_no_objects_are_passed_over)
{
	AUTO_BUF struct buf seen = { 0 };

	put_file("events", "{\"n\":1}\r\nnoise\n\n[2]\n{\"n\":3}\n{\"n\":");
	json_read_lines("events", note_line, &seen);
	json_read_lines("missing", note_line, &seen);
	assert_string_equal(buf_str(&seen), "1 3 ");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_one_whole_document_is_read),
		cmocka_unit_test(broken_characters_cost_only_themselves),
		cmocka_unit_test(getters_follow_paths_and_mind_case_and_type),
		cmocka_unit_test(arrays_are_searched_whatever_they_hold),
		cmocka_unit_test(setters_replace_in_place_and_write_the_unknown_as_null),
		cmocka_unit_test(merged_and_picked_members_are_copies),
		IN_SCRATCH(a_file_makes_the_round_trip_and_a_cut_one_is_named),
		IN_SCRATCH(lines_that_are_no_objects_are_passed_over),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
