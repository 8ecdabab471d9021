#include "../support/unit.h"

#include "pilab/cli/command.h"

#define AUTO_ARGUMENTS AUTO(arguments_free)

static const struct option options[] = {
	{ "jobs", "N", "", 'j' },
	{ "fail-under", "RATE", "", 0 },
	{ "format", "table|json", "", 0 },
	{ "dry-run", NULL, "", 'n' },
	{ 0 },
};

static const struct command example = { .name = "try", .operands = "FILE", .least = 1, .most = 2, .options = options };

static bool parse(struct arguments *args, const struct command *command, const char *line, struct error *err)
{
	AUTO_STRV struct strv words = { 0 };

	strv_split(&words, line, " ");
	return arguments_parse(args, command, (char **)strv_words(&words), err);
}

/* What is wrong with a command line, numbers included. */
static char *complaint(const char *line)
{
	AUTO_ARGUMENTS struct arguments args = { 0 };
	struct error err = { 0 };
	size_t jobs;
	double rate;

	if (parse(&args, &example, line, &err) && arguments_count(&args, "jobs", 1, 64, &jobs, &err) &&
	    arguments_rate(&args, "fail-under", &rate, &err))
		return str_copy("nothing");
	return err.message;
}

TEST(options_come_in_every_usual_form_and_place)
{
	AUTO_ARGUMENTS struct arguments args = { 0 };
	AUTO_STRV struct strv values = { 0 };

	assert_true(parse(&args, &example, "--jobs 1 a --jobs=2=x -j 3 -n - -j4", NULL));
	arguments_values(&args, "jobs", &values);
	assert_made(strv_join(&values, " "), "1 2=x 3 4");
	assert_string_equal(arguments_value(&args, "jobs"), "4");
	assert_made(strv_join(&args.operands, " "), "a -");
	assert_true(arguments_has(&args, "dry-run"));
	assert_null(arguments_value(&args, "format"));
}

TEST(two_dashes_end_the_options)
{
	AUTO_ARGUMENTS struct arguments own = { 0 };
	AUTO_ARGUMENTS struct arguments passed = { 0 };

	assert_true(parse(&own, &example, "-- --help", NULL));
	assert_true(strv_has(&own.operands, "--help") && !own.wants_help);
	assert_true(parse(&passed, &(struct command){ .passes_rest = true }, "-- -p -- x", NULL));
	assert_made(strv_join(&passed.rest, " "), "-p -- x");
}

TEST(help_needs_no_operand)
{
	AUTO_ARGUMENTS struct arguments args = { 0 };

	assert_true(parse(&args, &example, "-h", NULL));
	assert_true(args.wants_help);
}

TEST(each_mistake_is_named)
{
	assert_made(complaint(""), "expected FILE");
	assert_made(complaint("a b c"), "unexpected argument 'c'");
	assert_made(complaint("a --jbos=2"), "unknown option '--jbos'; did you mean '--jobs'?");
	assert_made(complaint("a -x"), "unknown option '-x'");
	assert_made(complaint("a --jobs"), "--jobs needs a value: N");
	assert_made(complaint("a --jobs="), "--jobs needs a value: N");
	assert_made(complaint("a --jobs --dry-run"), "--jobs needs a value: N");
	assert_made(complaint("a --dry-run=no"), "--dry-run takes no value");
	assert_made(complaint("a --format tab"), "--format: expected table|json, got 'tab'");
}

TEST(numbers_are_held_to_their_range)
{
	assert_made(complaint("a -j 1 --fail-under 0"), "nothing");
	assert_made(complaint("a -j 64 --fail-under 100%"), "nothing");
	assert_made(complaint("a -j 0"), "--jobs: expected a whole number from 1 to 64, got '0'");
	assert_made(complaint("a -j 65"), "--jobs: expected a whole number from 1 to 64, got '65'");
	assert_made(complaint("a -j -1"), "--jobs: expected a whole number from 1 to 64, got '-1'");
	assert_made(complaint("a -j 1.5"), "--jobs: expected a whole number from 1 to 64, got '1.5'");
	assert_made(complaint("a --fail-under 80"), "--fail-under: expected a rate such as 0.8 or 80%, got '80'");
}

TEST(an_absent_option_leaves_its_default)
{
	AUTO_ARGUMENTS struct arguments args = { 0 };
	size_t jobs = 7;
	double rate = 0;

	assert_true(parse(&args, &example, "a --fail-under 50%", NULL));
	assert_true(arguments_count(&args, "jobs", 1, 64, &jobs, NULL) &&
	            arguments_rate(&args, "fail-under", &rate, NULL));
	assert_int_equal(jobs, 7);
	assert_true(rate == 0.5);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(options_come_in_every_usual_form_and_place),
		cmocka_unit_test(two_dashes_end_the_options),
		cmocka_unit_test(help_needs_no_operand),
		cmocka_unit_test(each_mistake_is_named),
		cmocka_unit_test(numbers_are_held_to_their_range),
		cmocka_unit_test(an_absent_option_leaves_its_default),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
