#include "../support/unit.h"

#include <sys/stat.h>

#include "pilab/base/asset.h"

TEST(exported_files_are_whole_and_readable_under_any_umask)
{
	struct stat info;

	umask(077);
	assert_true(assets_export("fixtures/slugify/", "task", NULL));
	assert_int_equal(umask(022), 077);
	assert_file("task/prompt.md", asset_text("fixtures/slugify/prompt.md"));
	assert_int_equal(stat("task/fixture/src/slugify.js", &info), 0);
	assert_int_equal(info.st_mode & 0777, 0644);
	assert_false(path_exists("task/container"));
}

TEST(an_export_that_cannot_be_written_says_where)
{
	AUTO_ERROR struct error err = { 0 };

	put_file("file", "");
	assert_false(assets_export("fixtures/slugify/", "file", &err));
	assert_contains(err.message, "'file");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		IN_SCRATCH(exported_files_are_whole_and_readable_under_any_umask),
		IN_SCRATCH(an_export_that_cannot_be_written_says_where),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
