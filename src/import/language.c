#include "pilab/import/language.h"

#include <ctype.h>
#include <string.h>

#include "pilab/base/buf.h"
#include "pilab/base/str.h"

static bool is_in_word(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '$';
}

static char *enable_jest(const char *text)
{
	static const char *const skipped[] = { "xtest(", "xtest.", "xit(", "xit.", "xdescribe(", "xdescribe." };
	AUTO_BUF struct buf out = { 0 };

	for (const char *c = text; *c; c++) {
		bool starts_word = c == text || !(is_in_word(c[-1]) || c[-1] == '.'), is_skip = false;

		for (size_t i = 0; starts_word && i < COUNT(skipped); i++)
			is_skip |= str_starts(c, skipped[i]);
		if (!is_skip)
			buf_add_char(&out, *c);
	}
	return buf_take(&out);
}

/* Just past the first `close` that is in no string. */
static const char *past(const char *text, char close)
{
	bool in_string = false;

	for (; *text && (in_string || *text != close); text++) {
		if (*text == '\\' && text[1])
			text++;
		else if (*text == '"')
			in_string = !in_string;
	}
	return text + (*text != '\0');
}

/* Drops each `marker`, up to where `end_of` says that it ends, and its line if nothing else is on it. */
static char *without(const char *text, const char *marker, const char *(*end_of)(const char *rest))
{
	AUTO_BUF struct buf out = { 0 };

	for (const char *found; (found = strstr(text, marker));) {
		const char *rest = found + strlen(marker), *start = found;

		if (is_in_word(*rest)) {
			buf_add(&out, text, (size_t)(rest - text));
			text = rest;
			continue;
		}
		rest = end_of(rest);
		rest += strspn(rest, " \t\r");
		while (start > text && strchr(" \t", start[-1]))
			start--;

		bool is_alone = *rest == '\n' && (start == text || start[-1] == '\n');

		buf_add(&out, text, (size_t)((is_alone ? start : found) - text));
		text = rest + is_alone;
	}
	buf_add_str(&out, text);
	return buf_take(&out);
}

static const char *end_of_annotation(const char *rest)
{
	return rest[strspn(rest, " \t")] == '(' ? past(rest, ')') : rest;
}

static const char *end_of_attribute(const char *rest)
{
	return past(rest, ']');
}

static char *enable_junit(const char *text)
{
	return without(text, "@Disabled", end_of_annotation);
}

static char *enable_cargo(const char *text)
{
	return without(text, "#[ignore", end_of_attribute);
}

const struct language languages[] = {
	{ .name = "cpp",
	  .tools = "C++17 with GCC 12, where warnings are errors",
	  .verify = "run-tests",
	  .tests = "*_test.cpp",
	  .has_image = true,
	  .needs_own_name = true },
	{ .name = "go", .tools = "Go 1.19", .verify = "run-tests", .tests = "*_test.go", .has_image = true },
	{ .name = "java",
	  .tools = "Java 17, without Gradle",
	  .verify = "run-tests",
	  .tests = "/src/test",
	  .unneeded = "/{gradle,gradlew,gradlew.bat}",
	  .sources = "src/main/java",
	  .has_image = true,
	  .enable_tests = enable_junit },
	{ .name = "javascript",
	  .tools = "Node 24",
	  .verify = "run-tests",
	  .tests = "*.spec.js",
	  .has_image = true,
	  .enable_tests = enable_jest },
	{ .name = "python", .tools = "Python 3.11", .verify = "pytest -q", .tests = "{*_test.py,test_*.py}" },
	{ .name = "rust",
	  .tools = "Rust, with only the crates in /usr/share/cargo/registry",
	  .verify = "run-tests",
	  .tests = "/tests",
	  .ignore = "{Cargo.lock,target}",
	  .has_image = true,
	  .enable_tests = enable_cargo },
	{ 0 },
};

#define REFACTORING "it is a refactoring, and passes untouched"

static const struct {
	const char *language, *exercise, *flaw;
} known_flaws[] = {
	{ "go", "counter", "it asks for tests, and has none" },
	{ "go", "dnd-character", "it needs Go 1.21" },
	{ "go", "ledger", REFACTORING },
	{ "go", "markdown", REFACTORING },
	{ "java", "hangman", "it needs RxJava 2, which Debian lacks" },
	{ "java", "ledger", REFACTORING },
	{ "java", "mazy-mice", "its tests need a newer AssertJ than Debian has" },
	{ "java", "rest-api", "it needs org.json, which Debian lacks" },
	{ "java", "tree-building", REFACTORING },
	{ "javascript", "ledger", REFACTORING },
	{ "rust", "poker", "its reference needs the crate counter, which Debian lacks" },
	{ "rust", "robot-name", "its reference needs rand 0.3, which Debian lacks" },
};

const char *language_known_flaw(const struct language *language, const char *exercise)
{
	for (size_t i = 0; i < COUNT(known_flaws); i++)
		if (str_equal(known_flaws[i].language, language->name) && str_equal(known_flaws[i].exercise, exercise))
			return known_flaws[i].flaw;
	return NULL;
}

char *language_loosen_crates(const char *manifest)
{
	AUTO_BUF struct buf out = { 0 };
	bool in_dependencies = false;

	while (*manifest) {
		AUTO_STR char *line = str_copy_n(manifest, strcspn(manifest, "\n"));
		const char *version = strstr(line, "= \"");

		manifest += strlen(line) + (manifest[strlen(line)] == '\n');
		if (*line == '[')
			in_dependencies = str_starts(line, "[dependencies]");
		if (in_dependencies && version && !strchr(line, '{'))
			buf_format(&out, "%.*s= \"*\"\n", (int)(version - line), line);
		else
			buf_format(&out, "%s\n", line);
	}
	return buf_take(&out);
}
