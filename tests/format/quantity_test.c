#include "../support/unit.h"

#include <math.h>

#include "pilab/format/quantity.h"

typedef bool parser(const char *text, double *value);

struct reading {
	const char *text;
	double value;
};

#define READS(parse, ...) assert_reads(parse, (const struct reading[]){ __VA_ARGS__, { 0 } })

static void assert_reads(parser *parse, const struct reading *readings)
{
	for (; readings->text; readings++) {
		AUTO_STR char *expected = str_format("%s: %.15g", readings->text, readings->value);
		double value = NAN;
		bool read = parse(readings->text, &value);

		assert_made(str_format("%s: %.15g", readings->text, read ? value : NAN), expected);
	}
}

static void assert_refuses(parser *parse, const char *const *texts)
{
	double value;

	for (; *texts; texts++)
		assert_string_equal(parse(*texts, &value) ? *texts : "refused", "refused");
}

TEST(numbers_are_read_as_people_write_them)
{
	READS(quantity_number, { "12", 12 }, { " +.5 ", 0.5 }, { "1e3", 1000 }, { "25E-2", 0.25 }, { "32_768", 32768 },
	      { "1,000,000", 1e6 }, { "1,000.5", 1000.5 }, { "010", 10 });
}

TEST(what_is_no_number_or_could_be_two_is_refused)
{
	assert_refuses(quantity_number, WORDS("", ".", "_", "-1", "1,5", "1,000", "1.2.3", "1 2", "1e", "1e999", "nan",
	                                      "inf", "0x10", "3 trials"));
	assert_refuses(quantity_number, WORDS("1.000,500", "1.5,000"));
}

TEST(durations_take_units_and_add_up)
{
	READS(quantity_seconds, { "900", 900 }, { "15m", 900 }, { "15 min", 900 }, { "15\u00A0Minutes", 900 },
	      { "1h30m", 5400 }, { "1.5 h", 5400 }, { "500ms", 0.5 }, { "1d 1s", 86401 });
	assert_refuses(quantity_seconds, WORDS("", "m", "-5s", "1h30", "5 months", "15m!", "1e308d"));
}

TEST(sizes_are_powers_of_1024)
{
	READS(quantity_bytes, { "2g", 0x1p31 }, { "2 GB", 0x1p31 }, { "512MiB", 0x1p29 }, { "1.5k", 1536 },
	      { "100", 100 });
	assert_refuses(quantity_bytes, WORDS("", "g", "-1g", "2 gigs", "1g 1m", "1,5g", "1e308t"));
}

TEST(a_rate_lies_between_0_and_1)
{
	READS(quantity_rate, { "0.8", 0.8 }, { "80%", 0.8 }, { "80 % ", 0.8 }, { "0", 0 }, { "100%", 1 });
	assert_refuses(quantity_rate, WORDS("", "%", "80", "101%", "-0.1", "80%%"));
}

TEST(amounts_are_shown_in_the_unit_that_fits)
{
	assert_made(quantity_show_seconds(0.25), "0.25s");
	assert_made(quantity_show_seconds(59.7), "1m");
	assert_made(quantity_show_seconds(125), "2m 5s");
	assert_made(quantity_show_seconds(3599.7), "1h");
	assert_made(quantity_show_seconds(5400), "1h 30m");
	assert_made(quantity_show_bytes(1023), "1023 bytes");
	assert_made(quantity_show_bytes(1536), "1.5 KiB");
	assert_made(quantity_show_bytes(0x1p31), "2 GiB");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_are_read_as_people_write_them),
		cmocka_unit_test(what_is_no_number_or_could_be_two_is_refused),
		cmocka_unit_test(durations_take_units_and_add_up),
		cmocka_unit_test(sizes_are_powers_of_1024),
		cmocka_unit_test(a_rate_lies_between_0_and_1),
		cmocka_unit_test(amounts_are_shown_in_the_unit_that_fits),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
