#include "../support/unit.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

TEST(writing_empties_and_appending_keeps)
{
	put_file("f", "a longer text");
	assert_true(file_write_str("f", "one", NULL) && file_append("f", "two", NULL));
	assert_file("f", "onetwo");
}

TEST(a_file_may_be_as_large_as_the_limit_and_no_larger)
{
	AUTO_ERROR struct error err = { 0 };
	AUTO_BUF struct buf text = { 0 };
	AUTO_STR char *content = str_format("%0*d", 100 * 1024, 0);

	put_file("f", content);
	assert_true(file_read("f", 100 * KIB, &text, &err));
	assert_string_equal(text.data, content);
	buf_free(&text);
	assert_false(file_read("f", 99 * KIB, &text, &err));
	assert_string_equal(err.message, "'f' is larger than the limit of 99 KiB");
}

TEST(a_failure_names_the_file_and_the_cause)
{
	AUTO_ERROR struct error err = { 0 };
	AUTO_BUF struct buf text = { 0 };

	assert_false(file_read(".", KIB, &text, &err));
	assert_int_equal(err.errnum, EISDIR);
	error_clear(&err);
	assert_false(file_write_str("no/f", "", &err));
	assert_string_equal(err.message, "cannot create 'no/f': No such file or directory");
}

TEST(text_is_normalised_or_refused)
{
	AUTO_ERROR struct error err = { 0 };
	AUTO_BUF struct buf text = { 0 };

	put_file("windows", "\xEF\xBB\xBFx\r\n");
	put_file("latin", "caf\xE9");
	assert_true(file_read_text("windows", KIB, &text, &err));
	assert_string_equal(text.data, "x\n");
	assert_false(file_read_text("latin", KIB, &text, &err));
	assert_contains(err.message, "save it as UTF-8");
}

TEST(only_regular_files_of_an_agent_are_opened)
{
	put_file("locked", "x");
	assert_int_equal(chmod("locked", 0) | symlink("locked", "link") | mkfifo("fifo", 0600), 0);

	AUTO_FD int locked = file_open_untrusted(AT_FDCWD, "locked");

	assert_true(locked >= 0);
	assert_int_equal(file_open_untrusted(AT_FDCWD, "link"), -1);
	assert_int_equal(file_open_untrusted(AT_FDCWD, "fifo"), -1);
	assert_int_equal(file_open_untrusted(AT_FDCWD, "."), -1);
}

TEST(replacing_never_writes_in_place_or_leaves_a_draft)
{
	AUTO_STRV struct strv names = { 0 };

	put_file("f", "old");
	put_file("dir/f", "");
	assert_int_equal(link("f", "reader"), 0);
	assert_true(file_replace("f", "new", NULL));
	assert_false(file_replace("dir", "new", NULL));
	assert_file("f", "new");
	assert_file("reader", "old");
	assert_true(dir_list(".", &names, NULL));
	assert_made(strv_join(&names, " "), "dir f reader");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		IN_SCRATCH(writing_empties_and_appending_keeps),
		IN_SCRATCH(a_file_may_be_as_large_as_the_limit_and_no_larger),
		IN_SCRATCH(a_failure_names_the_file_and_the_cause),
		IN_SCRATCH(text_is_normalised_or_refused),
		IN_SCRATCH(only_regular_files_of_an_agent_are_opened),
		IN_SCRATCH(replacing_never_writes_in_place_or_leaves_a_draft),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
