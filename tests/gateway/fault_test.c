#include "../support/unit.h"

#include "pilab/gateway/fault.h"

struct sample {
	int status;
	const char *message;
};

static void assert_all(const struct sample *samples, size_t count, bool answered, enum fault expected)
{
	for (size_t i = 0; i < count; i++)
		if (fault_classify(samples[i].status, samples[i].message, answered) != expected)
			assert_string_equal(samples[i].message, "(classified as expected)");
}

TEST(an_overflow_is_known_in_each_providers_words)
{
	static const struct sample samples[] = {
		{ 400, "prompt is too long: 213462 tokens > 200000 maximum" },
		{ 413, "Request exceeds the maximum size (request_too_large)" },
		{ 200, "Your input exceeds the context window of this model (context_length_exceeded)" },
		{ 400, "This model's maximum context length is 8192 tokens" },
		{ 400, "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)" },
		{ 400, "This model's maximum prompt length is 131072 but the request contains 537812 tokens" },
		{ 400, "Please reduce the length of the messages or completion" },
		{ 400, "The input (9 tokens) is longer than the model's context length (8 tokens)" },
		{ 400, "prompt token count of 9 exceeds the limit of 8" },
		{ 400, "request (6012 tokens) exceeds the available context size (4096 tokens), try increasing it" },
		{ 500, "Context size has been exceeded." },
		{ 400, "tokens to keep from the initial prompt is greater than the context length" },
		{ 400, "invalid params, context window exceeds limit" },
		{ 400, "Prompt contains 9 tokens, too large for model with 8 maximum context length" },
		{ 400, "Range of input length should be [1, 8]" },
		{ 200, "it ended with 'model_context_window_exceeded'" },
	};

	assert_all(samples, COUNT(samples), false, FAULT_OVERFLOW);
}

TEST(limits_and_outages_pass)
{
	static const struct sample samples[] = {
		{ 429, "Too many tokens, please wait" },
		{ 429,
		  "You exceeded your current quota, please check your plan and billing details (RESOURCE_EXHAUSTED)" },
		{ 529, "Overloaded" },
		{ 200, "Overloaded" },
		{ 502, "<html>Bad Gateway</html>" },
		{ 408, "" },
	};

	assert_all(samples, COUNT(samples), true, FAULT_PASSING);
}

TEST(what_every_request_would_meet_is_lasting_and_has_a_cure)
{
	static const struct sample samples[] = {
		{ 401, "invalid x-api-key" },
		{ 400, "API key not valid. Please pass a valid API key." },
		{ 400, "Your credit balance is too low to access the Anthropic API" },
		{ 429, "You exceeded your current quota (insufficient_quota)" },
		{ 429, "The usage limit has been reached (usage_limit_reached)" },
		{ 429, "no (subscription_sharing_usage_limit_exceeded)" },
		{ 402, "" },
		{ 404, "The model `x` does not exist (model_not_found)" },
		{ 400, "gemma:2b does not support tools" },
		{ 500, "tools param requires --jinja flag" },
		{ 307, "" },
	};

	assert_all(samples, COUNT(samples), true, FAULT_LASTING);
	for (size_t i = 0; i < COUNT(samples); i++)
		assert_non_null(fault_cure(samples[i].status, samples[i].message));
}

TEST(after_an_answer_a_refusal_is_about_that_request_only)
{
	static const struct sample refusals[] = { { 403, "flagged" },
		                                  { 404, "No endpoints found that support image input" } };
	static const struct sample others[] = { { 404, "gone (thread_not_found)" }, { 400, "invalid schema" } };

	assert_all(refusals, COUNT(refusals), false, FAULT_LASTING);
	assert_all(refusals, COUNT(refusals), true, FAULT_REQUEST);
	assert_all(others, COUNT(others), false, FAULT_REQUEST);
}

TEST(an_overflow_tells_the_context)
{
	assert_int_equal(fault_context_size("request (6012 tokens) exceeds the available context size (4096 tokens)"),
	                 4096);
	assert_int_equal(fault_context_size("This model's maximum context length is 8192 tokens"), 8192);
	assert_int_equal(fault_context_size("prompt is too long"), 0);
}

TEST(a_wait_is_read_from_a_header_or_from_words)
{
	assert_float_equal(fault_retry_after("2.5"), 2.5, 1e-6);
	assert_float_equal(fault_retry_after("Wed, 21 Oct 2015 07:28:00 GMT"), 0, 1e-6);
	assert_true(fault_retry_after("Fri, 01 Jan 2100 00:00:00 GMT") > 1e6);
	assert_float_equal(fault_retry_after("soon"), 0, 1e-6);
	assert_float_equal(fault_wait_in_words("Quota exceeded. Please retry in 23.5s."), 23.5, 1e-6);
	assert_float_equal(fault_wait_in_words("Please try again in 1m2s. Need more?"), 62, 1e-6);
	assert_float_equal(fault_wait_in_words("Please try again in 250ms."), 0.25, 1e-6);
	assert_float_equal(fault_wait_in_words("Try again in 2 minutes"), 120, 1e-6);
	assert_float_equal(fault_wait_in_words("try again in a while, or in 5"), 0, 1e-6);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_overflow_is_known_in_each_providers_words),
		cmocka_unit_test(limits_and_outages_pass),
		cmocka_unit_test(what_every_request_would_meet_is_lasting_and_has_a_cure),
		cmocka_unit_test(after_an_answer_a_refusal_is_about_that_request_only),
		cmocka_unit_test(an_overflow_tells_the_context),
		cmocka_unit_test(a_wait_is_read_from_a_header_or_from_words),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
