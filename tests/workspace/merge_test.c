/* Which of an agent's changes reach the verifier. */

#include "../support/unit.h"

#include "pilab/workspace/checkout.h"
#include "pilab/workspace/merge.h"
#include "pilab/workspace/snapshot.h"

static void put_all(const char *dir, const char *paths, const char *text)
{
	AUTO_STRV struct strv list = { 0 };

	strv_split(&list, paths, " ");
	assert_true(dir_create(dir, NULL));
	STRV_EACH(name, &list) {
		AUTO_STR char *path = path_join(dir, name);

		put_file(path, text);
	}
}

/* Merges the folders fixture/ and work/ into merged/, and gives the touched and the fenced-off paths. */
static char *merge(const char *task_json)
{
	AUTO_OBJECTS struct objects objects = { 0 };
	AUTO_JSON cJSON *task = json_parse(task_json, strlen(task_json));
	AUTO_JSON cJSON *left_out = cJSON_CreateArray();
	AUTO_RULES struct rules rules = { 0 };
	AUTO_CHANGES struct changes changes = { 0 };

	assert_true(objects_open(&objects, "objects", NULL) && dir_remove("merged", NULL));

	AUTO_TREE git_tree *none = tree_find(&objects, NULL, NULL);
	AUTO_TREE git_tree *fixture = snapshot_source(&objects, "fixture", NULL);

	rules_init(&rules, task, fixture, none);

	AUTO_TREE git_tree *work = snapshot_work(&objects, "work", fixture, &rules.ignore, left_out, NULL);
	AUTO_TREE git_tree *permitted = tree_permitted(&objects, fixture, work, &rules, &changes, NULL);
	AUTO_STR char *touched = strv_join(&changes.touched, " ");
	AUTO_STR char *fenced = strv_join(&changes.not_editable, " ");

	assert_true(tree_checkout(&objects, permitted, "merged", NULL, NULL));
	return str_format("%s|%s", touched, fenced);
}

TEST(the_defaults_protect_each_languages_tests_and_hooks)
{
	static const char protected[] =
	        ".cargo/config.toml .npmrc CMakeLists.txt Cargo.toml Makefile a.test.js a_test.cpp a_test.go build.gradle conftest.py go.mod "
	        "node_modules/.bin/node package.json pom.xml pytest.py sitecustomize.py src/test/ATest.java test_a.py tests/a.rs";
	AUTO_STR char *expected = str_format("%s|", protected);

	put_all("fixture", "src/a.c", "old");
	put_all("work", protected, "new");
	put_all("work", "src/a.c contest.py src/latest.go src/Attest.java", "new");
	assert_made(merge("{\"verify\": \"make\"}"), expected);
	assert_file("merged/src/a.c", "new");
	assert_file("merged/contest.py", "new");
	assert_false(path_exists("merged/node_modules"));
}

TEST(caches_and_build_folders_are_no_change)
{
	put_all("fixture", "Cargo.toml a.o", "old");
	put_all("work", "Cargo.toml", "old");
	put_all("work", "target/debug/a src/__pycache__/a.pyc build/script.js", "new");
	assert_made(merge("{\"verify\": \"cargo test\"}"), "|");
	assert_file("merged/a.o", "old");
	assert_file("merged/build/script.js", "new");
	assert_false(path_exists("merged/target") || path_exists("merged/src/__pycache__"));
}

TEST(editable_fences_and_releases_only_what_it_names)
{
	put_all("fixture", "src/a.js src/a.test.js package.json lib/b.js", "old");
	put_all("work", "src/a.js src/a.test.js package.json lib/b.js", "new");
	assert_made(merge("{\"verify\": \"npm test\", \"editable\": [\"src/**\", \"package.json\"]}"),
	            "src/a.test.js|lib/b.js");
	assert_file("merged/package.json", "new");
	assert_made(merge("{\"verify\": \"npm test\", \"protect\": [\"lib\"]}"), "lib/b.js|");
	assert_made(merge("{\"verify\": \"npm test\", \"protect\": [\"$default\", \"lib\"]}"),
	            "lib/b.js package.json src/a.test.js|");
}

TEST(what_is_protected_keeps_its_place)
{
	put_all("fixture", "lib/a.test.js lib/a.js Makefile gone/a old", "old");
	put_all("work", "Makefile/inside gone old/now-a-folder", "new");
	assert_int_equal(symlink("/", "work/lib"), 0);
	assert_made(merge("{\"verify\": \"make\"}"), "Makefile lib/a.test.js|");
	assert_file("merged/lib/a.test.js", "old");
	assert_file("merged/Makefile", "old");
	assert_file("merged/gone", "new");
	assert_file("merged/old/now-a-folder", "new");
	assert_false(path_exists("merged/lib/a.js"));
}

TEST(scripts_behind_the_command_are_protected)
{
	put_all("fixture", "bin/verify tools/check.js main.py", "old");
	put_all("work", "bin/verify tools/check.js main.py", "new");
	put_file("fixture/package.json", "{\"scripts\": {\"test\": \"node tools/check.js\"}}");
	put_file("work/package.json", "{\"scripts\": {\"test\": \"node tools/check.js\"}}");
	assert_made(merge("{\"verify\": \"python3 main.py && X=1 ./bin/verify && npm test\"}"),
	            "bin/verify tools/check.js|");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		IN_SCRATCH(the_defaults_protect_each_languages_tests_and_hooks),
		IN_SCRATCH(caches_and_build_folders_are_no_change),
		IN_SCRATCH(editable_fences_and_releases_only_what_it_names),
		IN_SCRATCH(what_is_protected_keeps_its_place),
		IN_SCRATCH(scripts_behind_the_command_are_protected),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
