#include "pilab/workspace/pattern.h"

#include <fnmatch.h>
#include <limits.h>
#include <string.h>

#include "pilab/base/buf.h"
#include "pilab/base/str.h"

enum {
	MOST_PATTERNS = 10000
};

void patterns_add(struct strv *patterns, const char *pattern)
{
	const char *close = strchr(pattern, '}'), *open = NULL;

	for (const char *c = pattern; close && c < close; c++)
		open = *c == '{' ? c : open;
	if (!open || !memchr(open, ',', (size_t)(close - open)) || patterns->count > MOST_PATTERNS) {
		strv_add_owned(patterns, str_starts(pattern, "./") ? str_format("/%s", pattern[2] ? pattern + 2 : "**")
		                                                   : str_copy(pattern));
		return;
	}
	for (const char *choice = open + 1; choice <= close; choice += strcspn(choice, ",}") + 1) {
		AUTO_STR char *one = str_format("%.*s%.*s%s", (int)(open - pattern), pattern,
		                                (int)strcspn(choice, ",}"), choice, close + 1);

		patterns_add(patterns, one);
	}
}

char *pattern_escape(const char *path)
{
	AUTO_BUF struct buf escaped = { 0 };

	for (; *path; path++)
		buf_format(&escaped, "%s%c", strchr("*?[\\", *path) ? "\\" : "", *path);
	return buf_take(&escaped);
}

static const char *next_part(const char *path)
{
	path += strcspn(path, "/");
	return path + strspn(path, "/");
}

static bool part_matches(const char *pattern, const char *path)
{
	char glob[NAME_MAX + 1], name[NAME_MAX + 1];
	size_t glob_length = strcspn(pattern, "/"), name_length = strcspn(path, "/");

	if (glob_length == name_length && memcmp(pattern, path, name_length) == 0)
		return true;
	if (glob_length > NAME_MAX || name_length > NAME_MAX || strcspn(pattern, "*?[\\") >= glob_length)
		return false;
	memcpy(glob, pattern, glob_length);
	memcpy(name, path, name_length);
	glob[glob_length] = name[name_length] = '\0';
	return fnmatch(glob, name, 0) == 0;
}

static bool matches_here(const char *pattern, const char *path);

static bool matches_at_any_depth(const char *pattern, const char *path)
{
	while (!matches_here(pattern, path)) {
		if (!*path)
			return false;
		path = next_part(path);
	}
	return true;
}

static bool matches_here(const char *pattern, const char *path)
{
	for (; *pattern; pattern = next_part(pattern), path = next_part(path)) {
		if (str_equal(pattern, "**") || str_starts(pattern, "**/"))
			return matches_at_any_depth(next_part(pattern), path);
		if (!*path || !part_matches(pattern, path))
			return false;
	}
	return true;
}

static bool matches(const char *pattern, const char *path)
{
	const char *slash = strchr(pattern, '/');

	if (!slash || !slash[1])
		return matches_at_any_depth(pattern, path);
	return matches_here(pattern + strspn(pattern, "/"), path);
}

bool patterns_match(const struct strv *patterns, const char *path)
{
	for (size_t i = patterns->count; i--;) {
		bool negated = patterns->items[i][0] == '!';

		if (matches(patterns->items[i] + negated, path))
			return !negated;
	}
	return false;
}

bool patterns_cover(const struct strv *patterns, const char *path)
{
	for (size_t i = patterns->count; i-- && patterns->items[i][0] != '!';)
		if (matches(patterns->items[i], path))
			return true;
	return false;
}
