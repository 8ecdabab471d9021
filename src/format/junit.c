#include "pilab/format/junit.h"

#include <errno.h>
#include <expat.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pilab/base/str.h"
#include "pilab/base/strv.h"
#include "pilab/base/utf8.h"

/* The parser holds a whole tag in memory, and a runner may put a long message in one. */
#define LONGEST_TAG (64 * MIB)

enum {
	DEEPEST = 64,
	LONGEST_NAME = 500
};

struct reading {
	XML_Parser parser;
	struct strv suites;
	size_t depth;
	char *name, *class_name, *file, *message; /* of the open <testcase>, if any */
	bool failed, skipped;
	size_t fed, parsed; /* bytes */
	test_visitor *visit;
	void *context;
};

static char *attribute(const XML_Char **attributes, const char *name)
{
	for (; *attributes; attributes += 2)
		if (str_equal(attributes[0], name))
			return utf8_line(attributes[1], LONGEST_NAME);
	return str_copy("");
}

static void XMLCALL on_start(void *context, const XML_Char *element, const XML_Char **attributes)
{
	struct reading *reading = context;

	reading->parsed = reading->fed;
	if (++reading->depth > DEEPEST) {
		XML_StopParser(reading->parser, XML_FALSE);
	} else if (str_equal(element, "testsuite")) {
		strv_add_owned(&reading->suites, attribute(attributes, "name"));
	} else if (str_equal(element, "testcase")) {
		AUTO_STR char *status = attribute(attributes, "status");

		str_set(&reading->name, attribute(attributes, "name"));
		str_set(&reading->class_name, attribute(attributes, "classname"));
		str_set(&reading->file, attribute(attributes, "file"));
		reading->failed = str_in(status, WORDS("fail", "failed"));
		reading->skipped = str_in(status, WORDS("notrun", "disabled", "skipped"));
		str_set(&reading->message, str_copy(""));
	} else if (str_in(element, WORDS("failure", "error"))) {
		reading->failed = true;
		str_set(&reading->message, attribute(attributes, "message"));
	} else if (str_equal(element, "skipped")) {
		reading->skipped = true;
	}
}

static void finish_case(struct reading *reading)
{
	/* Node gives every test the class "test", and nests a suite for each describe(). */
	bool has_class = *reading->class_name && !str_equal(reading->class_name, "test");
	AUTO_STR char *group = has_class ? str_copy(reading->class_name) : strv_join(&reading->suites, " > ");
	/* Skipped comes first: Node marks a failing todo test both ways, and does not count it. */
	enum test_status status = reading->skipped ? TEST_SKIPPED : reading->failed ? TEST_FAILED : TEST_PASSED;

	reading->visit(&(struct test_case){ reading->name, group, reading->file, status, reading->message },
	               reading->context);
	drop_str(&reading->name);
}

static void XMLCALL on_end(void *context, const XML_Char *element)
{
	struct reading *reading = context;

	reading->depth--;
	if (str_equal(element, "testsuite") && reading->suites.count)
		drop_str(&reading->suites.items[--reading->suites.count]);
	else if (str_equal(element, "testcase") && reading->name)
		finish_case(reading);
}

static void XMLCALL on_text(void *context, const XML_Char *text, int size)
{
	struct reading *reading = context;

	(void)text;
	(void)size;
	reading->parsed = reading->fed;
}

/* No report needs entities of its own, and they can expand without end. */
static void XMLCALL on_doctype(void *context, const XML_Char *name, const XML_Char *system, const XML_Char *public,
                               int has_subset)
{
	(void)name;
	(void)system;
	(void)public;
	if (has_subset)
		XML_StopParser(((struct reading *)context)->parser, XML_FALSE);
}

/* How much of `text` is left without a last character that the next piece may complete. */
static size_t whole_characters(const struct buf *text)
{
	for (size_t back = 1; back <= 3 && back <= text->size; back++)
		if ((unsigned char)text->data[text->size - back] >= 0xC0)
			return text->size - back;
	return text->size;
}

static bool feed(struct reading *reading, struct buf *text, bool is_last, struct error *err)
{
	AUTO_BUF struct buf clean = { 0 };
	size_t size = is_last ? text->size : whole_characters(text);

	/* Runners copy colour codes and stray bytes into their reports, which XML forbids. */
	utf8_add_printable(&clean, buf_str(text), size);
	buf_consume(text, size);

	size_t blank = reading->fed ? 0 : strspn(buf_str(&clean), " \t\n");

	reading->fed += clean.size - blank;
	if (XML_Parse(reading->parser, buf_str(&clean) + blank, (int)(clean.size - blank), is_last) != XML_STATUS_OK)
		return fail(err, "%s at line %lu", XML_ErrorString(XML_GetErrorCode(reading->parser)),
		            (unsigned long)XML_GetCurrentLineNumber(reading->parser));
	return reading->fed - reading->parsed <= LONGEST_TAG || fail_os(err, EFBIG, "read", "a tag of over 64 MiB");
}

static bool feed_file(struct reading *reading, int fd, struct error *err)
{
	AUTO_BUF struct buf text = { 0 };
	AUTO_STR char *piece = mem_new(MIB, 1);
	ssize_t got;

	while ((got = read(fd, piece, MIB)) > 0) {
		buf_add(&text, piece, (size_t)got);
		if (!feed(reading, &text, false, err))
			return false;
	}
	return got == 0 ? feed(reading, &text, true, err) : fail_os(err, errno, "read", "the report");
}

bool junit_read(int fd, test_visitor *visit, void *context, struct error *err)
{
	struct reading reading = { .parser = XML_ParserCreate("UTF-8"), .visit = visit, .context = context };

	if (!reading.parser)
		abort();
	XML_SetUserData(reading.parser, &reading);
	XML_SetElementHandler(reading.parser, on_start, on_end);
	XML_SetCharacterDataHandler(reading.parser, on_text);
	XML_SetStartDoctypeDeclHandler(reading.parser, on_doctype);

	bool ok = feed_file(&reading, fd, err);

	XML_ParserFree(reading.parser);
	strv_free(&reading.suites);
	free(reading.name);
	free(reading.class_name);
	free(reading.file);
	free(reading.message);
	return ok;
}
