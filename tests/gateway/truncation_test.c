#include "../support/unit.h"

#include "pilab/gateway/truncation.h"

TEST(a_count_that_stops_growing_shows_a_cut)
{
	static const struct {
		const char *what;
		struct prompt_size requests[4];
		size_t first_cut; /* from 1; 0 for none */
	} samples[] = {
		{ "whole messages are dropped", { { 16760, 4021 }, { 20868, 2993 }, { 23980, 3771 } }, 2 },
		{ "it stalls at the context",
		  { { 12000, 3000 }, { 16000, 4000 }, { 17000, 4000 }, { 21000, 4000 } },
		  4 },
		{ "it is at the context from the start", { { 40000, 4096 }, { 50000, 4096 } }, 2 },
		{ "an honest server", { { 6000, 1500 }, { 9000, 2200 }, { 30000, 7600 }, { 30100, 7630 } }, 0 },
		{ "one figure for every answer", { { 8000, 2000 }, { 20000, 2000 }, { 40000, 2000 } }, 0 },
		{ "figures that are of nothing", { { 6000, 300000 }, { 6200, 1000 }, { 16000, 900 } }, 0 },
		{ "only new tokens are counted", { { 16000, 4000 }, { 18000, 500 }, { 22000, 1000 } }, 0 },
		{ "hosts that count differently", { { 16000, 4000 }, { 16300, 3850 }, { 18000, 4500 } }, 0 },
		{ "the agent compacts", { { 30000, 7500 }, { 12000, 3000 }, { 14000, 3500 } }, 0 },
	};

	for (size_t i = 0; i < COUNT(samples); i++) {
		struct truncation_watch watch = { 0 };
		size_t found = 0;

		for (size_t n = 0; n < 4 && samples[i].requests[n].bytes > 0 && !found; n++)
			if (truncation_note(&watch, samples[i].requests[n], watch.last_bytes) > 0)
				found = n + 1;
		if (found != samples[i].first_cut)
			assert_string_equal(samples[i].what, "(seen as expected)");
	}
}

TEST(another_conversation_is_not_compared)
{
	struct truncation_watch watch = { 0 };

	truncation_note(&watch, (struct prompt_size){ 16000, 4000 }, 0);
	assert_true(truncation_note(&watch, (struct prompt_size){ 20000, 3000 }, 100) == 0);
}

TEST(a_first_request_is_cut_to_the_context_or_to_half_of_it)
{
	assert_true(truncation_of_first((struct prompt_size){ 20000, 4096 }, 4096));
	assert_true(truncation_of_first((struct prompt_size){ 20000, 2050 }, 4096));
	assert_false(truncation_of_first((struct prompt_size){ 15000, 3800 }, 4096));
	assert_false(truncation_of_first((struct prompt_size){ 6000, 100 }, 4096));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_count_that_stops_growing_shows_a_cut),
		cmocka_unit_test(another_conversation_is_not_compared),
		cmocka_unit_test(a_first_request_is_cut_to_the_context_or_to_half_of_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
