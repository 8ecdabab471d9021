#ifndef PILAB_TESTS_UNIT_H
#define PILAB_TESTS_UNIT_H

/* cmocka, and what most units need beside it. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>
#undef fail /* base/error.h has its own */

#include "pilab/base/dir.h"
#include "pilab/base/file.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"

#define TEST(name) static void name(void **state __attribute__((unused)))
/* A test that runs in an empty folder of its own. */
#define IN_SCRATCH(name) cmocka_unit_test_setup_teardown(name, scratch_enter, scratch_leave)

/* Compares a string and frees it. */
#define assert_made(call, expected)                                                                                    \
	do {                                                                                                           \
		AUTO_STR char *made = (call);                                                                          \
		assert_string_equal(made ? made : "(NULL)", expected);                                                 \
	} while (0)
/* On failure this shows the text too. */
#define assert_contains(text, part) assert_string_equal(part_or_whole(text, part), part)
#define assert_file(path, expected) assert_made(file_content(path), expected)

static inline const char *part_or_whole(const char *text, const char *part)
{
	if (!text)
		return "(NULL)";
	return strstr(text, part) ? part : text;
}

static inline char *file_content(const char *path)
{
	AUTO_BUF struct buf text = { 0 };

	return file_read(path, 16 * MIB, &text, NULL) ? buf_take(&text) : NULL;
}

/* Writes a file, and the folders above it. */
static inline void put_file(const char *path, const char *text)
{
	AUTO_STR char *parent = path_parent(path);

	assert_true(dir_create(parent, NULL) && file_write_str(path, text, NULL));
}

static inline int scratch_enter(void **state)
{
	char name[] = "/tmp/pilab-unit.XXXXXX";

	if (!mkdtemp(name) || chdir(name) < 0)
		return -1;
	*state = path_absolute(name);
	return 0;
}

static inline int scratch_leave(void **state)
{
	AUTO_STR char *dir = *state;

	return chdir("/") == 0 && dir_remove(dir, NULL) ? 0 : -1;
}

#endif
