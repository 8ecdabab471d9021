#ifndef PILAB_FORMAT_JUNIT_H
#define PILAB_FORMAT_JUNIT_H

#include "pilab/base/buf.h"
#include "pilab/base/error.h"

enum test_status {
	TEST_PASSED,
	TEST_FAILED,
	TEST_SKIPPED,
};

struct test_case {
	const char *name;
	const char *group; /* its class, or else the suites around it; may be empty */
	const char *file;  /* may be empty */
	enum test_status status;
	bool uncollected; /* no test, but pytest's note of a file that it could not import */
};

/* Calls `visit` for each test of a JUnit report. Fails if it is not well-formed XML. */
MUST_USE bool junit_read(const char *text, size_t size, void (*visit)(const struct test_case *test, void *context),
                         void *context, struct error *err);

#endif
