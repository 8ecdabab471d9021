#ifndef PILAB_BASE_ANSI_H
#define PILAB_BASE_ANSI_H

/* The escape sequences with which programs colour their output, move the cursor, and set titles and links. */

#include "pilab/base/buf.h"

/*
 * Appends `text` without them; none reaches past the end of its line. Where an earlier filter has put U+FFFD in place
 * of the escape character, as in the logs of older runs, the common ones go too.
 */
void ansi_strip(struct buf *out, const char *text, size_t size);

#endif
