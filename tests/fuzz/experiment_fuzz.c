/*
 * An experiment with its task and script: it loads whole, or a problem says why not. The reader writes nothing and
 * runs nothing; the linker's --wrap keeps what it reads and lists to the scratch folder.
 */

#include <glob.h>

#include "fuzz.h"
#include "pilab/spec/experiment.h"

typedef bool text_reader(const char *path, size_t limit, struct buf *out, struct error *err);
typedef int globber(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found);

text_reader real_read_text __asm__("__real_file_read_text");
text_reader confined_read_text __asm__("__wrap_file_read_text");
globber real_glob __asm__("__real_glob");
globber confined_glob __asm__("__wrap_glob");

bool confined_read_text(const char *path, size_t limit, struct buf *out, struct error *err)
{
	AUTO_STR char *absolute = path_absolute(path);

	return path_within(absolute, fuzz_scratch()) ? real_read_text(path, limit, out, err)
	                                             : fail(err, "'%s' is outside the scratch folder", path);
}

/* With no dot, a pattern cannot climb. Braces multiply libc's work, and not ours. */
int confined_glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found)
{
	if (!path_within(pattern, fuzz_scratch()) || strchr(pattern + strlen(fuzz_scratch()), '.'))
		return GLOB_NOMATCH;
	return real_glob(pattern, flags & ~GLOB_BRACE, on_error, found);
}

static void check_experiment(const cJSON *experiment)
{
	REQUIRE(json_size(experiment, "trials") >= 1 && json_size(experiment, "trials") <= MOST_TRIALS);
	REQUIRE(json_size(experiment, "jobs") >= 1 && json_size(experiment, "jobs") <= MOST_JOBS);
	for (const char *const *list = WORDS("tasks", "models", "conditions"); *list; list++) {
		const char *key = experiment_name_key(*list);

		REQUIRE(json_count(json_get(experiment, *list)));
		JSON_EACH(item, json_get(experiment, *list))
			REQUIRE(json_str(item, key) &&
			        json_find(json_get(experiment, *list), key, json_str(item, key)) == item);
	}
	JSON_EACH(task, json_get(experiment, "tasks"))
		REQUIRE(json_str(task, "prompt") && json_str(task, "fixture") &&
		        (json_str(task, "verify") || json_str(task, "rubric")));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_PROBLEMS struct problems problems = { 0 };

	fuzz_write_files(data, size,
	                 WORDS("experiment.yaml", "task/task.yaml", "steps.yaml", "task/prompt.md", "task/fixture/a"));

	AUTO_JSON cJSON *experiment = experiment_load(fuzz_scratch(), &problems);

	REQUIRE(!experiment == (problems.count > 0));
	if (experiment)
		check_experiment(experiment);
	return 0;
}
