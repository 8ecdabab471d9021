#include "../support/unit.h"

#include <errno.h>
#include <fcntl.h>

TEST(a_grown_array_keeps_its_items_and_zeroes_the_new_one)
{
	size_t *items = NULL;

	for (size_t count = 0; count < 100; count++) {
		items = mem_grow(items, count, sizeof(*items));
		assert_int_equal(items[count], 0);
		items[count] = count + 1;
	}
	for (size_t i = 0; i < 100; i++)
		assert_int_equal(items[i], i + 1);
	free(items);
}

TEST(a_descriptor_closes_with_its_scope_unless_taken)
{
	int closed, kept;

	{
		AUTO_FD int first = open("/dev/null", O_RDONLY);
		AUTO_FD int second = open("/dev/null", O_RDONLY);

		closed = first;
		kept = take_fd(&second);
	}
	assert_int_equal(fcntl(closed, F_GETFD), -1);
	assert_int_equal(close(kept), 0);
}

TEST(an_error_gains_context_on_the_way_up)
{
	AUTO_ERROR struct error err = { 0 };

	assert_false(fail_os(&err, ENOENT, "read", "a.yaml"));
	assert_false(fail(&err, "task %d", 3));
	assert_string_equal(err.message, "task 3: cannot read 'a.yaml': No such file or directory");
	assert_int_equal(err.errnum, ENOENT);
	error_clear(&err);
	assert_null(err.message);
	assert_int_equal(err.errnum, 0);
}

TEST(an_error_may_be_discarded)
{
	assert_false(fail(NULL, "unheard"));
	assert_false(fail_os(NULL, EIO, "read", "x"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_grown_array_keeps_its_items_and_zeroes_the_new_one),
		cmocka_unit_test(a_descriptor_closes_with_its_scope_unless_taken),
		cmocka_unit_test(an_error_gains_context_on_the_way_up),
		cmocka_unit_test(an_error_may_be_discarded),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
