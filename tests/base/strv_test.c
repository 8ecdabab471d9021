#include "../support/unit.h"

TEST(an_empty_list_is_usable)
{
	AUTO_STRV struct strv list = { 0 };
	size_t visits = 0;

	STRV_EACH(item, &list)
		visits++;
	strv_sort(&list);
	assert_int_equal(visits, 0);
	assert_null(strv_words(&list)[0]);
	assert_false(strv_has(&list, ""));
	assert_made(strv_join(&list, ","), "");
}

TEST(a_list_is_an_argv_at_every_size)
{
	AUTO_STRV struct strv list = { 0 };

	for (size_t i = 0; i < 70; i++) {
		strv_format(&list, "%zu", i);
		assert_null(strv_words(&list)[i + 1]);
	}
	assert_string_equal(list.items[64], "64");
}

TEST(splitting_drops_empty_pieces_and_sorting_is_by_bytes)
{
	AUTO_STRV struct strv list = { 0 };

	strv_split(&list, ",b, é,,B a,", ", ");
	assert_made(strv_join(&list, "|"), "b|é|B|a");
	strv_sort(&list);
	assert_made(strv_join(&list, "|"), "B|a|b|é");
}

TEST(a_summary_counts_what_it_leaves_out)
{
	AUTO_STRV struct strv list = { 0 };

	strv_add(&list, "a", "b", "c");
	assert_made(strv_summary(&list, 3), "a, b, c");
	assert_made(strv_summary(&list, 1), "a and 2 more");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_empty_list_is_usable),
		cmocka_unit_test(a_list_is_an_argv_at_every_size),
		cmocka_unit_test(splitting_drops_empty_pieces_and_sorting_is_by_bytes),
		cmocka_unit_test(a_summary_counts_what_it_leaves_out),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
