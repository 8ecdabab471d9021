#include "pilab/import/exercise.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "pilab/base/dir.h"
#include "pilab/base/file.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/base/utf8.h"
#include "pilab/import/set.h"
#include "pilab/workspace/pattern.h"

#define LARGEST_FILE (64 * MIB)
#define JAVA_REFERENCE ".meta/src/reference/java/"

static bool list_files(const char *top, const char *folder, struct strv *files, struct error *err)
{
	AUTO_STR char *dir = path_join(top, folder);
	AUTO_STRV struct strv names = { 0 };

	if (!dir_list(dir, &names, err))
		return false;
	STRV_EACH(name, &names) {
		AUTO_STR char *child = path_join(folder, name);
		AUTO_STR char *path = path_join(dir, name);
		struct stat info;

		/* What someone's own attempt left in the checkout may hold an answer. */
		if (str_in(name, WORDS(".git", "node_modules", "__pycache__", "target", "build")))
			continue;
		if (lstat(path, &info) < 0)
			return fail_os(err, errno, "read", child);
		if (S_ISREG(info.st_mode))
			strv_add(files, child);
		else if (!S_ISDIR(info.st_mode))
			return fail(err, "%s is a link or a special file", child);
		else if (!list_files(top, child, files, err))
			return false;
	}
	return true;
}

static bool read_instructions(struct exercise *exercise, const struct strv *all, struct error *err)
{
	AUTO_BUF struct buf whole = { 0 };

	if (!strv_has(all, ".docs/instructions.md"))
		return fail(err, "it has no .docs/instructions.md");
	for (const char *const *name =
	             WORDS(".docs/introduction.md", ".docs/instructions.md", ".docs/instructions.append.md");
	     *name; name++) {
		AUTO_STR char *path = path_join(exercise->dir, *name);
		AUTO_BUF struct buf text = { 0 };

		if (!strv_has(all, *name))
			continue;
		if (!file_read_text(path, MIB, &text, err))
			return false;

		AUTO_STR char *trimmed = str_trimmed(buf_str(&text));

		buf_format(&whole, "%s\n\n", trimmed);
	}
	exercise->instructions = buf_take(&whole);
	return true;
}

/* The first file to edit that has this name or, failing that, this extension, and has no reference yet. */
static const char *counterpart(const struct exercise *exercise, const char *example)
{
	const char *name = path_base(example), *extension = strrchr(name, '.');

	STRV_EACH(path, &exercise->editable)
		if (str_equal(path_base(path), name))
			return path;
	STRV_EACH(path, &exercise->editable)
		if (extension && str_ends(path, extension) && !strv_has(&exercise->targets, path))
			return path;
	return NULL;
}

/* Java's reference is a tree. Its copies of the files that are given are left out: no solution may change those. */
static void find_reference_tree(struct exercise *exercise, const struct strv *all)
{
	STRV_EACH(path, all) {
		if (!str_starts(path, JAVA_REFERENCE))
			continue;

		AUTO_STR char *target = path_join(exercise->language->sources, path + strlen(JAVA_REFERENCE));

		if (strv_has(&exercise->editable, target) || !strv_has(all, target)) {
			strv_add(&exercise->examples, path);
			strv_add(&exercise->targets, target);
		}
	}
}

static bool find_reference(struct exercise *exercise, const struct strv *all, struct error *err)
{
	AUTO_STRV struct strv listed = { 0 };

	if (exercise->language->sources)
		find_reference_tree(exercise, all);
	if (exercise->examples.count)
		return true;
	json_strings(json_get(exercise->config, "files.example"), &listed);
	if (!listed.count)
		return fail(err, "its .meta/config.json names no reference solution in files.example");
	if (strv_has(all, ".meta/Cargo-example.toml") && !strv_has(&listed, ".meta/Cargo-example.toml"))
		strv_add(&listed, ".meta/Cargo-example.toml");
	STRV_EACH(example, &listed) {
		const char *target = counterpart(exercise, example);

		if (!strv_has(all, example))
			return fail(err, "its reference solution %s is missing", example);
		if (!target)
			return fail(err, "its reference solution %s matches no file in files.solution", example);
		strv_add(&exercise->examples, example);
		strv_add(&exercise->targets, target);
	}
	return true;
}

static void add_exact(struct strv *patterns, const char *prefix, const char *path)
{
	AUTO_STR char *escaped = pattern_escape(path);

	strv_format(patterns, "%s%s", prefix, escaped);
}

static bool choose_files(struct exercise *exercise, const struct strv *all, struct error *err)
{
	AUTO_STRV struct strv unneeded = { 0 };
	AUTO_STRV struct strv listed_tests = { 0 };
	bool has_tests = false;

	json_strings(json_get(exercise->config, "files.test"), &listed_tests);
	patterns_add(&exercise->tests, exercise->language->tests);
	STRV_EACH(path, &listed_tests)
		add_exact(&exercise->tests, "/", path);
	if (exercise->language->unneeded)
		patterns_add(&unneeded, exercise->language->unneeded);
	STRV_EACH(path, all) {
		/* .meta, .approaches and .articles hold solutions, and so might the next such folder. */
		if ((*path == '.' && strchr(path, '/')) || strv_has(&exercise->examples, path) ||
		    patterns_match(&unneeded, path))
			continue;
		strv_add(&exercise->files, path);
		has_tests |= patterns_match(&exercise->tests, path);
	}
	return has_tests || fail(err, "it has no test file");
}

bool exercise_read(struct exercise *exercise, const struct language *language, const char *dir, struct error *err)
{
	AUTO_STRV struct strv all = { 0 };
	AUTO_STR char *config = path_join(dir, ".meta/config.json");

	*exercise = (struct exercise){ .language = language, .dir = str_copy(dir) };
	if (!list_files(dir, "", &all, err))
		return false;
	if (!strv_has(&all, ".meta/config.json"))
		return fail(err, "it has no .meta/config.json");
	exercise->config = json_read(config, err);
	if (!exercise->config)
		return false;
	json_strings(json_get(exercise->config, "files.solution"), &exercise->editable);
	if (!exercise->editable.count)
		return fail(err, "its .meta/config.json names no file to edit in files.solution");
	STRV_EACH(path, &exercise->editable)
		if (!*path || strchr("/.", *path) || strstr(path, "/."))
			return fail(err, "the file to edit, '%s', is no plain path inside the exercise", path);
	return read_instructions(exercise, &all, err) && find_reference(exercise, &all, err) &&
	       choose_files(exercise, &all, err);
}

/* `change` may be NULL, and is applied to text only. */
static bool copy_file(const struct exercise *exercise, const char *name, const char *to, char *(*change)(const char *),
                      struct error *err)
{
	AUTO_STR char *from = path_join(exercise->dir, name);
	AUTO_STR char *parent = path_parent(to);
	AUTO_BUF struct buf content = { 0 };
	struct stat info;

	if (!file_read(from, LARGEST_FILE, &content, err) || !dir_create(parent, err))
		return false;

	AUTO_STR char *changed = change && strlen(buf_str(&content)) == content.size ? change(buf_str(&content)) : NULL;

	if (!(changed ? file_write_str(to, changed, err) : file_write(to, buf_str(&content), content.size, err)))
		return false;
	return stat(from, &info) < 0 || !(info.st_mode & S_IXUSR) || chmod(to, 0755) == 0 ||
	       fail_os(err, errno, "set the mode of", to);
}

static bool copy_files(const struct exercise *exercise, const char *dir, bool hide_tests, struct error *err)
{
	AUTO_STR char *fixture = path_join(dir, "fixture");

	if (!dir_create(fixture, err))
		return false;
	STRV_EACH(name, &exercise->files) {
		bool is_test = patterns_match(&exercise->tests, name) && !strv_has(&exercise->editable, name);
		AUTO_STR char *to = str_format("%s/%s/%s", dir, is_test && hide_tests ? "hidden" : "fixture", name);

		if (!copy_file(exercise, name, to, is_test ? exercise->language->enable_tests : NULL, err))
			return false;
	}
	for (size_t i = 0; i < exercise->examples.count; i++) {
		const char *target = exercise->targets.items[i];
		AUTO_STR char *to = str_format("%s/solution/%s", dir, target);

		if (!copy_file(exercise, exercise->examples.items[i], to,
		               str_equal(target, "Cargo.toml") ? language_loosen_crates : NULL, err))
			return false;
	}
	return true;
}

static char *verify_command(const struct exercise *exercise)
{
	return str_format("%s%s", exercise->language->verify,
	                  json_true(exercise->config, "custom.test-in-release-mode") ? " --release" : "");
}

static char *prompt_of(const struct exercise *exercise, bool hide_tests)
{
	const struct language *language = exercise->language;
	AUTO_BUF struct buf prompt = { 0 };
	AUTO_STR char *files = strv_join(&exercise->editable, ", ");
	AUTO_STR char *command = verify_command(exercise);

	buf_format(&prompt, "%s---\n\nDo this by editing %s.", exercise->instructions, files);
	if (language->sources)
		buf_format(&prompt, " You may add files in %s.", language->sources);
	buf_format(
	        &prompt,
	        " Changes to other files are discarded.\nKeep the names that are given, because the tests use them.\n"
	        "You have %s. There is no network.\n",
	        language->tools);
	if (hide_tests)
		buf_format(&prompt, "The tests are hidden, and will be run with `%s`.\n", command);
	else
		buf_format(&prompt, "`%s` runs the tests.\n", command);
	return buf_take(&prompt);
}

static void add_credit(struct buf *yaml, const struct exercise *exercise)
{
	AUTO_STRV struct strv authors = { 0 };

	json_strings(json_get(exercise->config, "authors"), &authors);

	AUTO_STR char *names = strv_join(&authors, ", ");
	AUTO_STR char *credit = str_format("%s, from Exercism's %s track%s%s", path_base(exercise->dir),
	                                   exercise->language->name, authors.count ? ", by " : "", names);
	AUTO_STR char *line = utf8_line(credit, 1000);

	buf_format(yaml, "# %s.\n", line);
}

static void find_editable(const struct exercise *exercise, struct strv *patterns)
{
	const char *sources = exercise->language->sources;

	if (sources)
		add_exact(patterns, "/", sources);
	STRV_EACH(path, &exercise->files)
		if (sources && path_within(path, sources) && !strv_has(&exercise->editable, path))
			add_exact(patterns, "!/", path);
	STRV_EACH(path, &exercise->editable)
		add_exact(patterns, "/", path);
}

static char *settings_of(const struct exercise *exercise, const char *dockerfile)
{
	const struct language *language = exercise->language;
	AUTO_BUF struct buf yaml = { 0 };
	AUTO_STRV struct strv editable = { 0 };
	AUTO_STRV struct strv ignore = { 0 };
	AUTO_STR char *command = verify_command(exercise);
	AUTO_STR char *workdir = language->needs_own_name ? path_join("/work", path_base(exercise->dir)) : NULL;

	find_editable(exercise, &editable);
	if (language->ignore)
		strv_add(&ignore, "$default", language->ignore);
	add_credit(&yaml, exercise);
	set_add_text(&yaml, "verify", command);
	set_add_text(&yaml, "dockerfile", dockerfile);
	set_add_text(&yaml, "workdir", workdir);
	set_add_list(&yaml, "editable", &editable);
	set_add_list(&yaml, "ignore", &ignore);
	return buf_take(&yaml);
}

bool exercise_write(const struct exercise *exercise, const char *dir, const char *dockerfile, bool hide_tests,
                    struct error *err)
{
	AUTO_STR char *prompt = prompt_of(exercise, hide_tests);
	AUTO_STR char *settings = settings_of(exercise, dockerfile);

	return copy_files(exercise, dir, hide_tests, err) && set_add_file(dir, "prompt.md", prompt, err) &&
	       set_add_file(dir, "task.yaml", settings, err);
}

void exercise_free(struct exercise *exercise)
{
	drop_str(&exercise->dir);
	drop_json(&exercise->config);
	drop_str(&exercise->instructions);
	strv_free(&exercise->files);
	strv_free(&exercise->editable);
	strv_free(&exercise->tests);
	strv_free(&exercise->examples);
	strv_free(&exercise->targets);
}
