#ifndef PILAB_TESTS_FUZZ_H
#define PILAB_TESTS_FUZZ_H

/* What the libFuzzer targets share. scripts/fuzz runs them. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pilab/base/dir.h"
#include "pilab/base/file.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/base/utf8.h"

/* Between the files of an input that stands for several. */
#define NEXT_FILE "\n=====\n"

#define REQUIRE(truth) fuzz_require(truth, #truth)

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void fuzz_require(bool truth, const char *words)
{
	if (truth)
		return;
	fprintf(stderr, "not true: %s\n", words);
	abort();
}

/* The input as a parser gets a file that a person wrote; false if it would never get that far. */
static inline bool fuzz_text(const uint8_t *data, size_t size, struct buf *text)
{
	buf_add(text, data, size);
	return utf8_normalise(text);
}

/* A size for the pieces of a stream, which any change to the input changes too. */
static inline size_t fuzz_stride(const uint8_t *data, size_t size)
{
	size_t sum = 0;

	for (size_t i = 0; i < size; i++)
		sum += data[i];
	return 1 + sum % 23;
}

/* The folder that a target may write in. */
static inline const char *fuzz_scratch(void)
{
	const char *dir = getenv("PILAB_FUZZ_SCRATCH");

	fuzz_require(dir && *dir == '/', "PILAB_FUZZ_SCRATCH is an absolute path");
	return dir;
}

/* Writes the input's parts to `names` in the scratch folder. A file for which no part is left is removed. */
static inline void fuzz_write_files(const uint8_t *data, size_t size, const char *const *names)
{
	const char *at = (const char *)data, *end = at + size;

	for (; *names; names++) {
		AUTO_STR char *path = path_join(fuzz_scratch(), *names);
		AUTO_STR char *parent = path_parent(path);

		if (!at) {
			remove(path);
			continue;
		}

		const char *next = memmem(at, (size_t)(end - at), NEXT_FILE, strlen(NEXT_FILE));

		REQUIRE(path_is_dir(parent) || dir_create(parent, NULL));
		REQUIRE(file_write(path, at, (size_t)((next ? next : end) - at), NULL));
		at = next ? next + strlen(NEXT_FILE) : NULL;
	}
}

#endif
