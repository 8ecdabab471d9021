#include "../support/unit.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

static mode_t mode_of(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 ? info.st_mode & 07777 : 0;
}

TEST(a_folder_is_made_with_its_parents_but_not_over_a_file)
{
	AUTO_ERROR struct error err = { 0 };

	assert_true(dir_create("a/b/c/", &err) && dir_create("a/b", &err));
	assert_true(path_is_dir("a/b/c"));
	put_file("file", "");
	assert_false(dir_create("file", &err));
	assert_int_equal(err.errnum, ENOTDIR);
	assert_false(dir_create("", NULL));
}

TEST(a_listing_is_sorted_and_has_the_dot_files)
{
	AUTO_STRV struct strv names = { 0 };

	put_file("b", "");
	put_file("a/x", "");
	put_file(".hidden", "");
	assert_true(dir_list(".", &names, NULL));
	assert_made(strv_join(&names, " "), ".hidden a b");
	assert_false(dir_list("b", &names, NULL));
}

TEST(removal_unlocks_folders_and_follows_no_link)
{
	put_file("outside/kept", "x");
	put_file("tree/locked/file", "");
	assert_int_equal(symlink("../outside", "tree/link") | symlink("outside", "link") | chmod("tree/locked", 0), 0);
	assert_int_equal(dir_open_untrusted(AT_FDCWD, "link"), -1);
	assert_true(dir_remove("tree", NULL) && dir_remove("link", NULL) && dir_remove("missing", NULL));
	assert_false(path_exists("tree") || path_exists("link"));
	assert_file("outside/kept", "x");
}

TEST(a_tree_deeper_than_any_path_is_removed)
{
	for (int depth = 0; depth < 600; depth++)
		assert_true(mkdir("deeper-still", 0700) == 0 && chdir("deeper-still") == 0);
	assert_int_equal(chdir(*state), 0);
	assert_true(dir_remove("deeper-still", NULL));
	assert_false(path_exists("deeper-still"));
}

TEST(usage_counts_empty_files_and_stops_when_it_has_enough)
{
	for (int i = 0; i < 10; i++) {
		AUTO_STR char *name = str_format("tree/%d", i);

		put_file(name, "");
	}
	assert_int_equal(symlink("..", "tree/up"), 0);
	assert_int_equal(dir_usage("tree", UINT64_MAX), 11 * 4096);
	assert_int_equal(dir_usage("tree", 5000), 2 * 4096);
	assert_int_equal(dir_usage("missing", UINT64_MAX), 0);
	assert_true(dir_free_space("tree") < UINT64_MAX);
	assert_true(dir_free_space("missing") == UINT64_MAX);
}

TEST(set_id_bits_are_cleared_inside_the_tree_only)
{
	put_file("tree/sub/program", "");
	put_file("outside", "");
	assert_int_equal(chmod("tree/sub/program", 06755) | chmod("outside", 04700), 0);
	assert_int_equal(symlink("../outside", "tree/link"), 0);
	dir_disarm("tree");
	assert_int_equal(mode_of("tree/sub/program"), 0755);
	assert_int_equal(mode_of("outside"), 04700);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		IN_SCRATCH(a_folder_is_made_with_its_parents_but_not_over_a_file),
		IN_SCRATCH(a_listing_is_sorted_and_has_the_dot_files),
		IN_SCRATCH(removal_unlocks_folders_and_follows_no_link),
		IN_SCRATCH(a_tree_deeper_than_any_path_is_removed),
		IN_SCRATCH(usage_counts_empty_files_and_stops_when_it_has_enough),
		IN_SCRATCH(set_id_bits_are_cleared_inside_the_tree_only),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
