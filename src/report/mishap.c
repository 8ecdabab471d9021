#include "pilab/report/mishap.h"

#include "pilab/base/str.h"

const struct mishap_words mishap_words[MISHAP_KINDS] = {
	[MISHAP_CUT] = { "cut_at_max_tokens", "Cut at max_tokens",
	                 "Raise the model's max_tokens, or lower its thinking." },
	[MISHAP_FILTERED] = { "filtered", "Stopped by a filter",
	                      "The provider's content filter ended an answer: check the account's filter settings and the task's wording." },
	[MISHAP_BAD_OUTPUT] = { "bad_output", "Ended in bad output",
	                        "The server could not parse what the model wrote: check that its chat template and tool-call parser suit this model." },
	[MISHAP_NO_TOOL] = { "no_tool_call", "Called no tool",
	                     "The model may be writing its calls as text: 'pilab doctor --try' shows whether it can call a tool on its server." },
};

bool mishap_befell(enum mishap mishap, const cJSON *result)
{
	const char *ended = json_str(result, "ended");

	if (mishap == MISHAP_CUT)
		return str_equal(ended, "length") || json_size(result, "cut_answers");
	if (mishap == MISHAP_FILTERED)
		return str_equal(ended, "filtered") || json_size(result, "filtered_answers");
	if (mishap == MISHAP_BAD_OUTPUT)
		return str_equal(ended, "bad_output");
	return json_num(result, "tool_calls") == 0;
}
