/*
 * `cargo test`. A test is named by its program's first source, as in "src/lib.rs > tests::adds"; a doctest by its file
 * and item, as in "src/lib.rs > doctest of add". The report's lines are:
 *
 *   program SOURCE   a test program starts; rustdoc's has no SOURCE
 *   NAME: test       it has this test
 *   ok NAME          as Rust's --logfile writes a result; also "failed" and "ignored", perhaps with ": MESSAGE"
 *   ended STATUS     the program, and at last Cargo itself
 */

#include <string.h>

#include "pilab/base/str.h"
#include "pilab/base/strv.h"
#include "pilab/runner/text_report.h"

enum {
	MOST_LISTED_TESTS = 1000000
};

struct reading {
	struct case_sink sink;
	char *source; /* NULL between programs */
	struct strv listed, ended;
	bool program_has_failure, has_failure;
};

static void add(struct reading *reading, const char *file, const char *name, enum test_status status)
{
	reading->program_has_failure |= status == TEST_FAILED;
	reading->has_failure |= status == TEST_FAILED;
	text_report_add(&reading->sink, file, file, name, status);
}

/* `text` is "FILE - ITEM (line 3)". The line depends on the code above, so it is no part of the name. */
static void add_doctest(struct reading *reading, const char *text, enum test_status status)
{
	const char *dash = strstr(text, " - "), *line = dash ? strstr(dash, "(line ") : NULL;

	if (!line)
		return;

	AUTO_STR char *file = str_copy_n(text, (size_t)(dash - text));
	AUTO_STR char *item = str_copy_n(dash + 2, (size_t)(line - dash) - 2);
	AUTO_STR char *trimmed = str_trimmed(item);
	AUTO_STR char *name = str_format("doctest%s%s", *trimmed ? " of " : "", trimmed);

	add(reading, file, name, status);
}

static void take_result(struct reading *reading, const char *line, enum test_status status)
{
	const char *name = strrchr(line, ' ') + 1;

	if (!*reading->source) {
		add_doctest(reading, strchr(line, ' ') + 1, status);
	} else if (status != TEST_FAILED && reading->ended.count < MOST_LISTED_TESTS) {
		strv_add(&reading->ended, name);
		add(reading, reading->source, name, status);
	}
}

/* A test with no result failed, or ended its program. A failure's own line may be lost in a message of many. */
static void end_program(struct reading *reading, bool failed)
{
	strv_sort(&reading->ended);
	STRV_EACH(name, &reading->listed)
		if (!strv_has_sorted(&reading->ended, name))
			add(reading, reading->source, name, TEST_FAILED);
	if (failed && !reading->program_has_failure)
		add(reading, reading->source, TEXT_REPORT_NOT_BUILT, TEST_FAILED);
	reading->program_has_failure = false;
	drop_str(&reading->source);
	strv_free(&reading->listed);
	strv_free(&reading->ended);
}

static void take_line(const char *line, void *context)
{
	struct reading *reading = context;
	bool is_end = str_starts(line, "ended "), failed = !str_equal(line, "ended 0");

	if (!reading->source) {
		if (str_starts(line, "program "))
			reading->source = str_copy(line + strlen("program "));
		else if (is_end && failed && !reading->has_failure)
			add(reading, "", TEXT_REPORT_NOT_BUILT, TEST_FAILED);
	} else if (is_end) {
		end_program(reading, failed);
	} else if (str_ends(line, ": test") && reading->listed.count < MOST_LISTED_TESTS) {
		strv_add_owned(&reading->listed, str_copy_n(line, strlen(line) - strlen(": test")));
	} else if (str_starts(line, "ok ")) {
		take_result(reading, line, TEST_PASSED);
	} else if (str_starts(line, "ignored ") || str_starts(line, "ignored: ")) {
		take_result(reading, line, TEST_SKIPPED);
	} else if (str_starts(line, "failed ")) {
		take_result(reading, line, TEST_FAILED);
	}
}

static bool read_log(int fd, test_visitor *visit, void *context, struct error *err)
{
	struct reading reading = { .sink = { visit, context } };
	bool ok = text_report_read(fd, take_line, &reading, err);

	if (reading.source)
		end_program(&reading, true);
	return ok;
}

const struct runner cargo_runner = {
	.name = "cargo",
	.suffix = ".log",
	.read = read_log,
	.classify = text_report_classify,
};
