#include "../support/unit.h"

#include "pilab/base/ansi.h"
#include "pilab/base/utf8.h"

static char *stripped(const char *text)
{
	struct buf out = { 0 };

	ansi_strip(&out, text, strlen(text));
	return buf_take(&out);
}

TEST(every_form_goes_whole)
{
	static const char *const texts[] = {
		"\033[1mo\033[0mk",
		"\033[38;2;255;0;0mo\033[38:5:196mk\033[m",
		"\033[?25l\033[2K\033[1Go\033[1 qk\033[?25h",
		"\033]0;a títle\ao\033]8;;http://a.test/\033\\k\033]8;;\033\\",
		"o\033(B\033[m\017\0337\033=\033Mk",
		"\033Pq#0;2;0\033\\o\033_Gf=1;AAAA\033\\k",
		"\302\23331mok\a",
		"ok\033[3",
		"ok\033",
		"\uFFFD[1mo\uFFFD[39;49m\uFFFD(B\uFFFD[m\uFFFD[2K\uFFFD[?25hk",
		"\uFFFD]0;title\uFFFDo\uFFFD]8;;http://a.test/\uFFFD\\k",
	};

	for (size_t i = 0; i < COUNT(texts); i++)
		assert_made(stripped(texts[i]), "ok");
}

TEST(text_stays_even_behind_a_sequence_that_never_ends)
{
	static const char *const texts[] = { "", "a[1m] ¢ｱ", "caf\uFFFD[index] \uFFFD[0] \uFFFD]1 x\n\uFFFD" };

	for (size_t i = 0; i < COUNT(texts); i++)
		assert_made(stripped(texts[i]), texts[i]);
	assert_made(stripped("\033]0;one\ntwo\a\033[\nthree\033é"), "0;one\ntwo\nthreeé");
}

TEST(a_line_is_trimmed_and_measured_without_them)
{
	assert_made(utf8_line("\033[31m 1 failed\033[0m\n\033[K", 8), "1 failed");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_form_goes_whole),
		cmocka_unit_test(text_stays_even_behind_a_sequence_that_never_ends),
		cmocka_unit_test(a_line_is_trimmed_and_measured_without_them),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
