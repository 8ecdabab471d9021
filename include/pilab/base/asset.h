#ifndef PILAB_BASE_ASSET_H
#define PILAB_BASE_ASSET_H

#include "pilab/base/error.h"

/* A file built into the binary. Its name is its path in the repository, less a leading "src/". */
struct asset {
	const char *name;
	const char *data; /* followed by a NUL */
	size_t size;
	bool executable;
};

/* Made by scripts/embed; ends with a NULL name. */
extern const struct asset assets[];

/* Aborts if there is none: the names are constants. */
const char *asset_text(const char *name);
/* Writes the assets whose names start with `prefix` (such as "agent/guest/") below `dir`, readable by all. */
MUST_USE bool assets_export(const char *prefix, const char *dir, struct error *err);

#endif
