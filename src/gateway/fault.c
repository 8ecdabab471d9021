#include "pilab/gateway/fault.h"

#include <ctype.h>
#include <curl/curl.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "pilab/base/clock.h"
#include "pilab/base/str.h"
#include "pilab/base/strv.h"
#include "pilab/format/quantity.h"

/* Each provider has its own words for it, and none has a status of its own. */
static const char overflow_words[] =
        "context[ _](length|window|size)[ _](has been )?exceed|exceeds? .{0,40}context[ _](length|window|size|limit)|"
        "maximum (context|prompt) length|(greater|longer) than .{0,20}context length|configured context size|"
        "(prompt|input) (is )?too long|prompt exceeds max|request_too_large|decoded body exceeds|"
        "token count .{0,40}exceeds the (maximum|limit)|input tokens exceed|maximum allowed input length|"
        "reduce the length of the messages|model token limit|token limit exceeded|too many tokens|"
        "range of input length|context length of only";

static bool is_overflow(int status, const char *message)
{
	regex_t words;

	/* Some rate limits are counted in tokens, and worded much alike. */
	if (status == 429 ||
	    str_mentions(message, WORDS("rate limit", "rate_limit", "per minute", "per day", "too many requests")))
		return false;
	if (regcomp(&words, overflow_words, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
		abort();

	bool found = regexec(&words, message, 0, NULL, 0) == 0;

	regfree(&words);
	return found;
}

static bool is_out_of_credit(int status, const char *message)
{
	return status == 402 ||
	       str_mentions(message,
	                    WORDS("insufficient_quota", "credit balance", "insufficient balance", "insufficient credit",
	                          "billing_hard_limit", "billing_error", "usage_limit_reached", "usage_limit_exceeded",
	                          "UsageLimitError", "usage limit reached", "reached your specified API usage limit"));
}

static bool is_bad_key(int status, const char *message)
{
	return status == 401 || (status < 500 && str_mentions(message, WORDS("API key not valid", "API key expired",
	                                                                     "Incorrect API key", "invalid_api_key")));
}

static bool is_unknown_model(int status, const char *message)
{
	return status < 500 && str_mentions(message, WORDS("model_not_found", "invalid_model", "not a valid model",
	                                                   "model not exist", "unknown model"));
}

/* Ollama, vLLM, llama.cpp (with a 500) and OpenRouter. */
static bool lacks_tools(const char *message)
{
	return str_mentions(message, WORDS("does not support tools", "--enable-auto-tool-choice", "requires --jinja",
	                                   "that support tool use"));
}

enum fault fault_classify(int status, const char *message, bool answered)
{
	/* Anthropic forgets an idle thread, and Pi then starts another. */
	if (strstr(message, "thread_") && status != 200 && status < 500 && status != 429)
		return FAULT_REQUEST;
	if (is_bad_key(status, message) || is_out_of_credit(status, message) || is_unknown_model(status, message) ||
	    lacks_tools(message) || status / 100 == 3)
		return FAULT_LASTING;
	if (is_overflow(status, message))
		return FAULT_OVERFLOW;
	/* After answers with the same key, a 403 or 404 is about this request's content, such as an image. */
	if ((status == 403 || status == 404) && !answered)
		return FAULT_LASTING;
	return status >= 500 || status == 200 || status == 408 || status == 409 || status == 429 ? FAULT_PASSING
	                                                                                         : FAULT_REQUEST;
}

bool fault_may_pass(enum fault fault)
{
	return fault == FAULT_PASSING || fault == FAULT_UNREACHABLE;
}

const char *fault_cure(int status, const char *message)
{
	if (is_out_of_credit(status, message))
		return "add credit to the account, or resume once its limit is lifted";
	if (is_bad_key(status, message) || status == 403)
		return "check the key";
	if (lacks_tools(message))
		return "the agent needs a model and a server that can call tools";
	if (is_unknown_model(status, message) || status == 404)
		return "check the model's id, and that base_url has its path, such as /v1";
	if (status / 100 == 3)
		return "no redirect is followed, so set base_url to the new address";
	return status == 429 ? "lower jobs or the model's max_parallel" : NULL;
}

size_t fault_context_size(const char *message)
{
	for (const char *const *lead = WORDS("context length", "context size", "context window", "n_ctx"); *lead;
	     lead++) {
		const char *after = strcasestr(message, *lead);

		for (size_t i = 0; after && after[i] && i < 30; i++)
			if (isdigit((unsigned char)after[i]))
				return strtoul(after + i, NULL, 10);
	}
	return 0;
}

double fault_retry_after(const char *value)
{
	double seconds;

	if (!value)
		return 0;
	if (quantity_number(value, &seconds))
		return seconds;
	return fmax(0, (double)curl_getdate(value, NULL) - clock_wall());
}

double fault_wait_in_words(const char *message)
{
	const char *at = strcasestr(message, "retry in ");
	double seconds = 0;

	at = at ? at : strcasestr(message, "try again in ");
	for (at = at ? strcasestr(at, " in ") + strlen(" in ") : ""; isdigit((unsigned char)*at);) {
		char *unit;
		double number = strtod(at, &unit);

		unit += *unit == ' ';
		if (!*unit || !strchr("hms", *unit))
			break;
		seconds += number * (*unit == 'h'                                          ? 3600
		                     : *unit == 's'                                        ? 1
		                     : str_starts(unit, "ms") || str_starts(unit, "milli") ? 0.001
		                                                                           : 60);
		at = unit + 1;
	}
	return seconds;
}
