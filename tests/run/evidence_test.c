#include "../support/unit.h"

#include <sys/stat.h>

#include "pilab/run/evidence.h"

#define SUITE(cases) "<testsuites>" cases "</testsuites>"
#define PASSES(name) "<testcase classname='test' name='" name "'/>"
#define ENDS(name, how) "<testcase classname='test' name='" name "'>" how "</testcase>"

static void read_report(struct evidence *evidence, const char *xml)
{
	assert_true(dir_remove("reports", NULL) && dir_create("reports", NULL));
	if (xml)
		put_file("reports/a.xml", xml);
	evidence_read(evidence, "reports", NULL, "/work");
}

/* "reason: detail" for a run that wrote `xml`, on a task whose solution wrote `reference`. */
static char *decide(const char *reference, const char *xml, int exit)
{
	AUTO_EVIDENCE struct evidence solved = { 0 };
	AUTO_EVIDENCE struct evidence evidence = { .exit = exit };
	AUTO_JSON cJSON *result = cJSON_CreateObject();

	read_report(&solved, reference);
	read_report(&evidence, xml);

	AUTO_JSON cJSON *known = evidence_known(&solved, false);

	evidence_decide(&evidence, known, result);
	assert_int_equal(result_verdict(result),
	                 str_equal(json_str(result, "reason"), "passed") ? VERDICT_PASS : VERDICT_FAIL);
	return str_format("%s: %s", json_str(result, "reason"), json_str(result, "detail"));
}

TEST(every_known_test_must_pass_by_name)
{
	const char *known = SUITE(PASSES("a") PASSES("b") PASSES("b") ENDS("c", "<skipped/>"));

	assert_made(decide(known, SUITE(PASSES("b") PASSES("new") PASSES("a") PASSES("b")), 0),
	            "passed: 4 tests passed");
	assert_made(decide(known, SUITE(PASSES("a") PASSES("b")), 0), "tests_missing: 1 test did not run: b");
	assert_made(decide(known, SUITE(ENDS("a", "<skipped/>") PASSES("b") PASSES("b")), 0),
	            "tests_missing: 1 test did not run: a");
	assert_made(decide(known, NULL, 0), "tests_missing: 3 tests did not run: a, b, b");
}

TEST(both_the_exit_code_and_the_report_must_agree)
{
	assert_made(decide(SUITE(PASSES("a")), SUITE(PASSES("a") ENDS("b", "<error/>")), 0),
	            "tests_failed: 1 of 2 tests failed: b");
	assert_made(decide(SUITE(PASSES("a")), SUITE(PASSES("a")), 3), "tests_failed: the verify command exited 3");
	assert_made(decide(NULL, NULL, 0), "passed: the verify command exited 0");
	assert_made(decide(NULL, SUITE(""), 0), "tests_missing: no test ran");
}

TEST(a_test_may_become_the_suite_of_its_subtests)
{
	assert_made(decide(SUITE(PASSES("a")), SUITE("<testsuite name='a'>" PASSES("part") "</testsuite>"), 0),
	            "passed: 1 test passed");
}

TEST(reports_may_be_dirty_but_not_broken)
{
	assert_made(decide(NULL, "\n<?xml version='1.0'?>" SUITE(ENDS("a\x1b[0m\xff", "<failure>\x01</failure>")), 1),
	            "tests_failed: 1 of 1 tests failed: a\xEF\xBF\xBD[0m\xEF\xBF\xBD");
	assert_made(decide(NULL, "<testsuites>" PASSES("a"), 0),
	            "tests_missing: the test report cannot be read: no element found at line 1");
	assert_made(decide(NULL, "<!DOCTYPE x [<!ENTITY a 'a'>]>" SUITE(PASSES("&a;")), 0),
	            "tests_missing: the test report cannot be read: parsing aborted at line 1");
}

TEST(a_link_or_a_pipe_is_never_opened)
{
	AUTO_EVIDENCE struct evidence evidence = { 0 };

	put_file("outside.xml", SUITE(PASSES("a")));
	assert_true(dir_create("reports", NULL) && symlink("../outside.xml", "reports/link.xml") == 0 &&
	            mkfifo("reports/pipe.xml", 0600) == 0);
	evidence_read(&evidence, "reports", NULL, "/work");
	assert_int_equal(evidence.passed.count, 0);
	assert_contains(evidence.unreadable, "no regular file");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		IN_SCRATCH(every_known_test_must_pass_by_name),
		IN_SCRATCH(both_the_exit_code_and_the_report_must_agree),
		IN_SCRATCH(a_test_may_become_the_suite_of_its_subtests),
		IN_SCRATCH(reports_may_be_dirty_but_not_broken),
		IN_SCRATCH(a_link_or_a_pipe_is_never_opened),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
