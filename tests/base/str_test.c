#include "../support/unit.h"

TEST(copies_are_trimmed_cut_and_replaced)
{
	assert_null(str_copy(NULL));
	assert_made(str_copy_n("abcdef", 3), "abc");
	assert_made(str_trimmed(" \t a b\r\n"), "a b");
	assert_made(str_trimmed(" \n"), "");
	assert_made(str_replace("a.b..", ".", "%s."), "a%s.b%s.%s.");
	assert_made(str_replace("aaa", "aa", ""), "a");
	assert_made(str_replace("abc", "", "x"), "abc");
}

TEST(null_is_a_valid_subject)
{
	assert_true(str_equal(NULL, NULL));
	assert_false(str_equal(NULL, ""));
	assert_true(str_blank(NULL));
	assert_false(str_starts(NULL, ""));
	assert_false(str_ends(NULL, ""));
	assert_false(str_in(NULL, WORDS("")));
	assert_false(str_mentions(NULL, WORDS("")));
}

TEST(predicates_look_at_the_right_part)
{
	assert_true(str_blank(" \t\r\n"));
	assert_false(str_blank(" x "));
	assert_true(str_starts("pilab", "pi"));
	assert_false(str_starts("pi", "pilab"));
	assert_true(str_ends("pilab", "lab"));
	assert_false(str_ends("lab", "pilab"));
	assert_true(str_in("b", WORDS("a", "b")));
	assert_false(str_in("B", WORDS("a", "b")));
	assert_true(str_mentions("Rate LIMIT hit", WORDS("quota", "limit")));
}

TEST(distance_counts_a_swap_once_and_ignores_case)
{
	AUTO_STR char *longer = str_format("%0500d", 0);

	assert_int_equal(str_distance("kitten", "sitting"), 3);
	assert_int_equal(str_distance("trails", "trials"), 1);
	assert_int_equal(str_distance("JOBS", "jobs"), 0);
	assert_int_equal(str_distance("", "abc"), 3);
	assert_true(str_distance(longer, "jobs") > 50);
}

TEST(only_a_likely_slip_gets_a_suggestion)
{
	const char *const *keys = WORDS("trials", "timeout", "verify_timeout", "jobs");

	assert_string_equal(str_nearest("trails", keys), "trials");
	assert_string_equal(str_nearest("timeout_seconds", keys), "timeout");
	assert_string_equal(str_nearest("verify-timeout", keys), "verify_timeout");
	assert_null(str_nearest("banana", keys));
	assert_null(str_nearest("", keys));
}

TEST(random_names_are_hexadecimal_and_differ)
{
	AUTO_STR char *first = str_random(64);
	AUTO_STR char *second = str_random(64);

	assert_int_equal(strspn(first, "0123456789abcdef"), 64);
	assert_int_equal(strlen(first), 64);
	assert_string_not_equal(first, second);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(copies_are_trimmed_cut_and_replaced),
		cmocka_unit_test(null_is_a_valid_subject),
		cmocka_unit_test(predicates_look_at_the_right_part),
		cmocka_unit_test(distance_counts_a_swap_once_and_ignores_case),
		cmocka_unit_test(only_a_likely_slip_gets_a_suggestion),
		cmocka_unit_test(random_names_are_hexadecimal_and_differ),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
