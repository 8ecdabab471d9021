#ifndef PILAB_FORMAT_DIGEST_H
#define PILAB_FORMAT_DIGEST_H

#include <stddef.h>

/* Forty hexadecimal digits that name this content (git's blob id); the caller frees them. Not for secrets. */
char *digest_bytes(const void *data, size_t size);
char *digest_str(const char *text);

#endif
