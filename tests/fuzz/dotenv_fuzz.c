/* A .env file: every variable has a name and a text, and a bare key is one word. */

#include "fuzz.h"
#include "pilab/format/dotenv.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_BUF struct buf file = { 0 };

	if (!fuzz_text(data, size, &file))
		return 0;

	/* An exact copy, so that a read past its end is seen. */
	AUTO_STR char *text = str_copy(buf_str(&file));
	AUTO_JSON cJSON *variables = dotenv_parse(text);
	AUTO_STR char *bare = dotenv_bare_value(text);

	JSON_EACH(variable, variables)
		REQUIRE(*variable->string && cJSON_IsString(variable));
	REQUIRE(!bare || (*bare && !strpbrk(bare, " \t\n")));
	return 0;
}
