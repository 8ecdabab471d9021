#include "../support/unit.h"

TEST(an_empty_buffer_is_an_empty_string)
{
	AUTO_BUF struct buf buf = { 0 };

	buf_truncate(&buf, 0);
	buf_consume(&buf, 0);
	assert_string_equal(buf_str(&buf), "");
	assert_made(buf_take(&buf), "");
}

TEST(bytes_survive_growth_and_end_in_a_nul)
{
	AUTO_BUF struct buf buf = { 0 };

	for (int i = 0; i < 10000; i++)
		buf_add(&buf, "a\0b", 3);
	assert_int_equal(buf.size, 30000);
	assert_memory_equal(buf.data, "a\0ba", 4);
	assert_memory_equal(buf.data + 29997, "a\0b", 4);
}

TEST(either_end_can_be_cut)
{
	AUTO_BUF struct buf buf = { 0 };

	buf_format(&buf, "%s-%d", "head", 42);
	buf_add_char(&buf, '-');
	buf_add_str(&buf, "tail");
	buf_truncate(&buf, 99);
	assert_string_equal(buf_str(&buf), "head-42-tail");
	buf_consume(&buf, 5);
	buf_truncate(&buf, 2);
	assert_made(buf_take(&buf), "42");
	assert_int_equal(buf.size, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_empty_buffer_is_an_empty_string),
		cmocka_unit_test(bytes_survive_growth_and_end_in_a_nul),
		cmocka_unit_test(either_end_can_be_cut),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
