/* Reads the reports that a verifier left into its evidence. */

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "pilab/base/dir.h"
#include "pilab/base/file.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/run/evidence.h"
#include "pilab/runner/runner.h"

enum {
	MOST_REPORTS = 2000,
	MOST_TESTS = 200000,
	DEEPEST_FOLDER = 3
};

struct reader {
	struct evidence *evidence;
	const git_tree *tree;
	const char *workdir;
	const struct runner *runner; /* of the open report; NULL for the task's own */
};

static const char *inside(const char *path, const char *workdir)
{
	return path_within(path, workdir) && path[strlen(workdir)] ? path + strlen(workdir) + 1 : path;
}

static struct strv *list_for(struct evidence *evidence, enum case_kind kind, enum test_status status)
{
	if (status == TEST_FAILED)
		return kind == CASE_TEST || kind == CASE_SCRIPT ? &evidence->failed : &evidence->nameless;
	if (kind == CASE_PLACEHOLDER)
		return NULL;
	if (status == TEST_SKIPPED)
		return &evidence->skipped;
	return kind == CASE_EMPTY_FILE ? &evidence->hollow : &evidence->passed;
}

static void add_test(const struct test_case *reported, void *context)
{
	struct reader *reader = context;
	struct test_case test = *reported;

	test.name = inside(test.name, reader->workdir);
	test.file = inside(test.file, reader->workdir);

	enum case_kind kind = runner_classify(reader->runner, &test, reader->tree);
	struct strv *list = list_for(reader->evidence, kind, test.status);

	if (!list || list->count == MOST_TESTS)
		return;
	reader->evidence->has_names |= kind == CASE_TEST && test.status != TEST_SKIPPED;
	strv_format(list, "%s\t%s%s%s", test.file, test.group, *test.group ? " > " : "", test.name);
}

static void read_report(struct reader *reader, int dir, const char *name)
{
	AUTO_FD int fd = file_open_untrusted(dir, name);
	AUTO_ERROR struct error err = { 0 };
	struct stat status;

	reader->evidence->reports++;
	if (fd < 0 || fstat(fd, &status) < 0)
		fail(&err, "it is no regular file");
	else if (!status.st_size)
		fail(&err, "it is empty");
	else if ((reader->runner ? reader->runner->read : junit_read)(fd, add_test, reader, &err))
		return;
	str_set(&reader->evidence->unreadable, str_copy(err.message));
}

/* $PILAB_REPORT may be made a folder of reports. */
static void read_own_reports(struct reader *reader, int dir, int depth)
{
	AUTO_STRV struct strv names = { 0 };

	if (!dir_list_fd(dir, &names))
		return;
	for (size_t i = 0; i < names.count && reader->evidence->reports < MOST_REPORTS; i++) {
		const char *name = names.items[i];
		AUTO_FD int child = dir_open_untrusted(dir, name);

		if (child >= 0 && depth < DEEPEST_FOLDER)
			read_own_reports(reader, child, depth + 1);
		else if (child < 0 && str_ends(name, ".xml") && (depth || !runner_of_report(name)))
			read_report(reader, dir, name);
	}
}

static void read_runners_reports(struct reader *reader, int dir)
{
	AUTO_STRV struct strv names = { 0 };
	bool has_own_report = reader->evidence->reports > 0;

	if (!dir_list_fd(dir, &names))
		return;
	for (size_t i = 0; i < names.count && reader->evidence->reports < MOST_REPORTS; i++) {
		reader->runner = runner_of_report(names.items[i]);
		if (reader->runner && (!has_own_report || reader->runner->counts_beside_own_report))
			read_report(reader, dir, names.items[i]);
	}
}

void evidence_read(struct evidence *evidence, const char *dir, const git_tree *tree, const char *workdir)
{
	AUTO_FD int fd = dir_open_untrusted(AT_FDCWD, dir);
	struct reader reader = { .evidence = evidence, .tree = tree, .workdir = workdir };

	if (fd < 0)
		return;
	read_own_reports(&reader, fd, 0);
	read_runners_reports(&reader, fd);
	strv_sort(&evidence->passed);
	strv_sort(&evidence->failed);
	strv_sort(&evidence->skipped);
	strv_sort(&evidence->hollow);
	strv_sort(&evidence->nameless);
}
