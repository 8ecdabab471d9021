/* The small parsers. Each line is a quantity, a URL and a pattern; the patterns are held against the last line. */

#include "fuzz.h"
#include "pilab/format/json.h"
#include "pilab/format/quantity.h"
#include "pilab/format/url.h"
#include "pilab/workspace/pattern.h"

static void read_quantity(const char *text)
{
	double number;

	if (quantity_number(text, &number))
		REQUIRE(isfinite(number) && number >= 0);
	if (quantity_rate(text, &number))
		REQUIRE(number >= 0 && number <= 1);
	if (quantity_seconds(text, &number)) {
		REQUIRE(isfinite(number) && number >= 0);
		free(quantity_show_seconds(number));
	}
	if (quantity_bytes(text, &number)) {
		REQUIRE(isfinite(number) && number >= 0);
		free(quantity_show_bytes(number));
	}
}

static void read_url(const char *text)
{
	AUTO_URL struct url url = { 0 };
	AUTO_URL struct url authority = { 0 };

	if (url_parse(&url, text))
		REQUIRE(str_in(url.scheme, WORDS("http", "https")) && *url.path == '/' && url.port <= 65535);
	if (url_parse_authority(&authority, text))
		REQUIRE(authority.host && authority.port >= 0 && authority.port <= 65535);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_BUF struct buf text = { 0 };
	AUTO_STRV struct strv lines = { 0 };
	AUTO_STRV struct strv patterns = { 0 };

	if (!fuzz_text(data, size, &text))
		return 0;
	strv_split(&lines, buf_str(&text), "\n");
	if (!lines.count)
		return 0;
	for (size_t i = 0; i < lines.count; i++) {
		read_quantity(lines.items[i]);
		read_url(lines.items[i]);
		if (i + 1 < lines.count)
			patterns_add(&patterns, lines.items[i]);
	}

	AUTO_STR char *inside = str_format("%s/file", lines.items[lines.count - 1]);
	bool matches = patterns_match(&patterns, inside);

	REQUIRE(matches || !patterns_cover(&patterns, lines.items[lines.count - 1]));
	return 0;
}
