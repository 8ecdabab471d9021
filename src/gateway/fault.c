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
	       str_mentions(message, WORDS("insufficient_quota", "credit balance", "insufficient balance",
	                                   "insufficient credit", "billing_hard_limit", "usage_limit_reached"));
}

static bool is_bad_key(int status, const char *message)
{
	return status == 401 || (status < 500 && str_mentions(message, WORDS("API key not valid", "API key expired",
	                                                                     "Incorrect API key", "invalid_api_key")));
}

static bool is_unknown_model(int status, const char *message)
{
	return status == 404 ||
	       (status < 500 && str_mentions(message, WORDS("model_not_found", "invalid_model", "not a valid model",
	                                                    "model not exist", "unknown model")));
}

enum fault fault_classify(int status, const char *message, bool answered)
{
	/* Anthropic forgets an idle thread, and Pi then starts another. */
	if (strstr(message, "thread_") && status != 200 && status < 500 && status != 429)
		return FAULT_REQUEST;
	if (is_bad_key(status, message) || is_out_of_credit(status, message) || is_unknown_model(status, message) ||
	    status / 100 == 3)
		return FAULT_LASTING;
	if (is_overflow(status, message))
		return FAULT_OVERFLOW;
	/* After answers with the same key, a 403 is about this request's content. */
	if (status == 403 && !answered)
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
		return "add credit to the account";
	if (is_bad_key(status, message) || status == 403)
		return "check the key";
	if (is_unknown_model(status, message))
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
