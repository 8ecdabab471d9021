#include "pilab/spec/braces.h"

#include <string.h>

#include "pilab/base/str.h"

enum {
	MOST_GLOBS = 5000,
	MOST_GROUPS = 64
};

/* The first of `stops` that is neither escaped nor inside further braces, or NULL. */
static const char *find_outer(const char *at, const char *stops)
{
	for (size_t depth = 0; *at; at++) {
		if (*at == '\\' && at[1])
			at++;
		else if (!depth && strchr(stops, *at))
			return at;
		else if (*at == '{')
			depth++;
		else if (*at == '}' && depth)
			depth--;
	}
	return NULL;
}

static bool expand(const char *glob, size_t groups, struct strv *globs)
{
	const char *open = find_outer(glob, "{"), *close = open ? find_outer(open + 1, "}") : NULL;

	if (!close) {
		strv_add(globs, glob);
		return globs->count <= MOST_GLOBS;
	}
	for (const char *choice = open + 1, *end; choice <= close; choice = end + 1) {
		end = find_outer(choice, ",}");

		AUTO_STR char *one =
		        str_format("%.*s%.*s%s", (int)(open - glob), glob, (int)(end - choice), choice, close + 1);

		if (groups == MOST_GROUPS || !expand(one, groups + 1, globs))
			return false;
	}
	return true;
}

bool braces_expand(const char *glob, struct strv *globs)
{
	return expand(glob, 0, globs);
}
