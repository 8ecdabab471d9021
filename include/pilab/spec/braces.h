#ifndef PILAB_SPEC_BRACES_H
#define PILAB_SPEC_BRACES_H

/* The {a,b} of a glob, as glibc's GLOB_BRACE reads it; other C libraries lack that flag. */

#include "pilab/base/strv.h"

/* Appends the globs that `glob` stands for, in order. False if it has too many braces or choices. */
MUST_USE bool braces_expand(const char *glob, struct strv *globs);

#endif
