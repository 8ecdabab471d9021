#include "pilab/runner/journal.h"

#include "pilab/base/str.h"
#include "pilab/base/utf8.h"
#include "pilab/format/lines.h"

enum {
	LONGEST_TEXT = 500
};

struct line_visitor {
	void (*visit)(const cJSON *line, void *context);
	void *context;
};

struct reading {
	test_visitor *visit;
	void *context;
	size_t begun, ended;
};

char *journal_text(const cJSON *line, const char *key)
{
	return utf8_line(json_str_or(line, key, ""), LONGEST_TEXT);
}

static void parse_line(const char *text, size_t size, bool whole, void *context)
{
	const struct line_visitor *visitor = context;
	AUTO_JSON cJSON *line = whole ? json_parse(text, size) : NULL;

	if (line)
		visitor->visit(line, visitor->context);
}

bool journal_read_lines(int fd, void (*visit)(const cJSON *line, void *context), void *context, struct error *err)
{
	struct line_visitor visitor = { visit, context };
	struct line_reader lines = { .limit = 8 * MIB, .visit = parse_line, .context = &visitor };

	return lines_read(&lines, fd, "the report", err);
}

static void take_test(const struct reading *reading, const cJSON *line)
{
	AUTO_STR char *name = journal_text(line, "name");
	AUTO_STR char *group = journal_text(line, "group");
	AUTO_STR char *file = journal_text(line, "file");
	const char *word = json_str(line, "status");
	enum test_status status = str_equal(word, "passed")    ? TEST_PASSED
	                          : str_equal(word, "skipped") ? TEST_SKIPPED
	                                                       : TEST_FAILED;

	reading->visit(&(struct test_case){ name, group, file, status, "" }, reading->context);
}

static void take_event(const cJSON *line, void *context)
{
	struct reading *reading = context;
	const char *event = json_str(line, "event");

	reading->begun += str_equal(event, "begin");
	reading->ended += str_equal(event, "end");
	if (str_equal(event, "test"))
		take_test(reading, line);
}

bool journal_read(int fd, test_visitor *visit, void *context, struct error *err)
{
	struct reading reading = { .visit = visit, .context = context };

	return journal_read_lines(fd, take_event, &reading, err) &&
	       (reading.ended >= reading.begun || fail(err, "the runner exited in the middle of its tests"));
}
