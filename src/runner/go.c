/* `go test`, by the events of its -json. A test is named by its package and parents, as in "calc > TestAdd > zero". */

#include <string.h>

#include "pilab/base/str.h"
#include "pilab/format/json.h"
#include "pilab/runner/text_report.h"

enum {
	MOST_OPEN = 20000
};

/* `open` has an object for each package under way, and its `tests` one for each top test and each parent. */
struct reading {
	struct case_sink sink;
	cJSON *open;
	size_t open_count;
};

/* NULL if too many are open. */
static cJSON *open_entry(struct reading *reading, cJSON *parent, const char *name)
{
	cJSON *entry = json_member(parent, name);

	if (entry || !parent || reading->open_count == MOST_OPEN)
		return entry;
	reading->open_count++;
	return json_set_object(parent, name);
}

static void close_entry(struct reading *reading, cJSON *parent, cJSON *entry)
{
	if (!entry)
		return;
	reading->open_count -= 1 + json_count(json_get(entry, "tests"));
	cJSON_Delete(cJSON_DetachItemViaPointer(parent, entry));
}

/* A test with subtests is their suite, unless it failed by itself. */
static void add_test(const struct reading *reading, cJSON *package, const char *test, enum test_status status)
{
	const cJSON *entry = json_member(json_get(package, "tests"), test);
	AUTO_STR char *name = str_replace(test, "/", " > ");

	if (status == TEST_FAILED)
		json_set_bool(package, "has_failure", true);
	if (!json_true(entry, status == TEST_FAILED ? "has_failure" : "has_subtests"))
		text_report_add(&reading->sink, "", package->string, name, status);
}

static void end_test(struct reading *reading, cJSON *package, const char *test, enum test_status status)
{
	cJSON *tests = json_get(package, "tests");

	add_test(reading, package, test, status);
	for (const char *slash = test; (slash = strchr(slash, '/')); slash++) {
		AUTO_STR char *name = str_copy_n(test, (size_t)(slash - test));
		cJSON *parent = open_entry(reading, tests, name);

		if (parent)
			json_set_bool(parent, "has_subtests", true);
		if (parent && status == TEST_FAILED)
			json_set_bool(parent, "has_failure", true);
	}
	close_entry(reading, tests, json_member(tests, test));
}

/* Go says "ok" of any test program that exits 0, but only one that came to its end has printed "PASS". */
static void end_package(struct reading *reading, cJSON *package, enum test_status status)
{
	bool ended_early = json_true(package, "said_ok") && !json_true(package, "said_pass");

	JSON_EACH(test, json_get(package, "tests"))
		if (json_true(test, "runs"))
			add_test(reading, package, test->string,
			         json_true(test, "passed") ? TEST_PASSED
			         : ended_early             ? TEST_FAILED
			                                   : status);
	if (status == TEST_FAILED && !json_true(package, "has_failure"))
		text_report_add(&reading->sink, "", package->string, TEXT_REPORT_NOT_BUILT, TEST_FAILED);
	else if (ended_early)
		text_report_add(&reading->sink, "", package->string, TEXT_REPORT_ENDED_EARLY, TEST_PASSED);
	close_entry(reading, reading->open, package);
}

/* Before Go 1.20, output with no line end hides the result of its test, and those of the subtests come as output. */
static void take_lost_result(struct reading *reading, cJSON *package, const char *output)
{
	const char *mark = strstr(output, "--- PASS: ");

	if (str_starts(output, "--- ") || str_starts(output, "=== "))
		json_unset(package, "lost_result");
	if (!mark || mark == output)
		return;

	AUTO_STR char *name = str_copy_n(mark + strlen("--- PASS: "), strcspn(mark + strlen("--- PASS: "), " "));
	cJSON *top = json_member(json_get(package, "tests"), name);

	if (mark == output + strspn(output, " ")) {
		if (json_true(package, "lost_result"))
			end_test(reading, package, name, TEST_PASSED);
	} else if (json_true(top, "runs")) {
		json_set_bool(top, "passed", true);
		json_set_bool(package, "lost_result", true);
	}
}

static void take_output(struct reading *reading, cJSON *package, const char *output)
{
	AUTO_STR char *ok = str_format("ok  \t%s\t", package->string);

	if (str_ends(output, "PASS\n"))
		json_set_bool(package, "said_pass", true);
	json_set_bool(package, "said_ok", strstr(output, ok) != NULL);
	take_lost_result(reading, package, output);
}

static void take_event(struct reading *reading, const cJSON *event)
{
	const char *action = json_str(event, "Action"), *test = json_str(event, "Test");
	cJSON *package = open_entry(reading, reading->open, json_str(event, "Package"));
	enum test_status status = str_equal(action, "pass")   ? TEST_PASSED
	                          : str_equal(action, "fail") ? TEST_FAILED
	                                                      : TEST_SKIPPED;

	if (!package)
		return;
	if (!json_get(package, "tests"))
		json_set_object(package, "tests");
	if (str_equal(action, "output")) {
		take_output(reading, package, json_str_or(event, "Output", ""));
	} else if (str_equal(action, "run") && test && !strchr(test, '/') && !str_starts(test, "Benchmark")) {
		cJSON *entry = open_entry(reading, json_get(package, "tests"), test);

		if (entry)
			json_set_bool(entry, "runs", true);
	} else if (str_in(action, WORDS("pass", "fail", "skip"))) {
		/* An older Go gives the package's result to the test in which its program exited. */
		if (test && !json_true(package, "said_ok"))
			end_test(reading, package, test, status);
		else
			end_package(reading, package, status);
	}
}

static void take_line(const char *line, void *context)
{
	struct reading *reading = context;
	AUTO_JSON cJSON *event = json_parse(line, strlen(line));

	if (json_str(event, "Package") && json_str(event, "Action")) {
		take_event(reading, event);
	} else if (str_starts(line, "FAIL\t") && str_ends(line, " failed]")) {
		/* Before Go 1.24, a package that does not build gets no event. */
		AUTO_STR char *package = str_copy_n(line + strlen("FAIL\t"), strcspn(line + strlen("FAIL\t"), " \t"));

		text_report_add(&reading->sink, "", package, TEXT_REPORT_NOT_BUILT, TEST_FAILED);
	}
}

static bool read_events(int fd, test_visitor *visit, void *context, struct error *err)
{
	AUTO_JSON cJSON *open = cJSON_CreateObject();

	return text_report_read(fd, take_line, &(struct reading){ .sink = { visit, context }, .open = open }, err);
}

/* In a task's own report, gotestsum calls a package that did not build "TestMain", which no test can be called. */
static enum case_kind classify(const struct test_case *test, const git_tree *tree)
{
	return test->status == TEST_FAILED && str_equal(test->name, "TestMain") ? CASE_PLACEHOLDER
	                                                                        : text_report_classify(test, tree);
}

const struct runner go_runner = {
	.name = "go",
	.suffix = ".jsonl",
	.read = read_events,
	.classify = classify,
};
