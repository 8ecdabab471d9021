#ifndef PILAB_FORMAT_JUNIT_H
#define PILAB_FORMAT_JUNIT_H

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
	const char *message; /* the first line of why it failed; may be empty */
};

typedef void test_visitor(const struct test_case *test, void *context);

/* Calls `visit` for each test of a JUnit report, in bounded memory. Fails if it is not well-formed XML. */
MUST_USE bool junit_read(int fd, test_visitor *visit, void *context, struct error *err);

#endif
