#include "pilab/runner/text_report.h"

#include "pilab/base/str.h"
#include "pilab/base/utf8.h"
#include "pilab/format/lines.h"

enum {
	LONGEST_NAME = 500
};

struct line_visitor {
	void (*visit)(const char *line, void *context);
	void *context;
};

static void take_line(const char *line, size_t size, bool whole, void *context)
{
	const struct line_visitor *visitor = context;
	AUTO_BUF struct buf plain = { 0 };

	(void)whole;
	utf8_add_plain(&plain, line, size);
	visitor->visit(buf_str(&plain), visitor->context);
}

bool text_report_read(int fd, void (*visit)(const char *line, void *context), void *context, struct error *err)
{
	struct line_visitor visitor = { visit, context };
	struct line_reader lines = { .limit = 64 * KIB, .visit = take_line, .context = &visitor };

	return lines_read(&lines, fd, "the report", err);
}

void text_report_add(const struct case_sink *sink, const char *file, const char *group, const char *name,
                     enum test_status status)
{
	AUTO_STR char *clean_file = utf8_line(file, LONGEST_NAME);
	AUTO_STR char *clean_group = utf8_line(group, LONGEST_NAME);
	AUTO_STR char *clean_name = utf8_line(name, LONGEST_NAME);

	sink->visit(
	        &(struct test_case){
	                .name = clean_name, .group = clean_group, .file = clean_file, .status = status, .message = "" },
	        sink->context);
}

enum case_kind text_report_classify(const struct test_case *test, const git_tree *tree)
{
	(void)tree;
	if (str_equal(test->name, TEXT_REPORT_ENDED_EARLY))
		return CASE_EMPTY_FILE;
	return str_equal(test->name, TEXT_REPORT_NOT_BUILT) ? CASE_PLACEHOLDER : CASE_TEST;
}
