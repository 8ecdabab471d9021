#include "pilab/format/junit.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "pilab/base/str.h"
#include "pilab/base/strv.h"
#include "pilab/base/utf8.h"

enum {
	DEEPEST = 64,
	LONGEST_NAME = 500
};

struct reading {
	XML_Parser parser;
	struct strv suites;
	size_t depth;
	char *name, *class_name, *file; /* of the open <testcase>, if any */
	bool failed, skipped, uncollected;
	void (*visit)(const struct test_case *test, void *context);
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
		reading->uncollected = false;
	} else if (str_in(element, WORDS("failure", "error"))) {
		AUTO_STR char *message = attribute(attributes, "message");

		reading->failed = true;
		reading->uncollected = str_equal(message, "collection failure");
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

	reading->visit(&(struct test_case){ reading->name, group, reading->file, status, reading->uncollected },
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

bool junit_read(const char *text, size_t size, void (*visit)(const struct test_case *test, void *context),
                void *context, struct error *err)
{
	AUTO_BUF struct buf clean = { 0 };
	struct reading reading = { .parser = XML_ParserCreate("UTF-8"), .visit = visit, .context = context };

	if (!reading.parser)
		abort();
	/* Runners copy colour codes and stray bytes into their reports, which XML forbids. */
	utf8_add_printable(&clean, text, size);
	XML_SetUserData(reading.parser, &reading);
	XML_SetElementHandler(reading.parser, on_start, on_end);
	XML_SetStartDoctypeDeclHandler(reading.parser, on_doctype);

	size_t blank = strspn(clean.data, " \t\n");
	bool ok = XML_Parse(reading.parser, clean.data + blank, (int)(clean.size - blank), XML_TRUE) == XML_STATUS_OK ||
	          fail(err, "%s at line %lu", XML_ErrorString(XML_GetErrorCode(reading.parser)),
	               (unsigned long)XML_GetCurrentLineNumber(reading.parser));

	XML_ParserFree(reading.parser);
	strv_free(&reading.suites);
	free(reading.name);
	free(reading.class_name);
	free(reading.file);
	return ok;
}
