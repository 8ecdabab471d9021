#include "pilab/gateway/try.h"

#include <string.h>

#include "pilab/base/clock.h"
#include "pilab/base/str.h"
#include "pilab/base/utf8.h"
#include "pilab/gateway/account.h"

#define LARGEST_ERROR (64 * KIB)

void try_begin(struct one_try *try, struct gateway *gateway, const struct incoming *asked, bool wants_stream,
               const char *key)
{
	*try = (struct one_try){
		.gateway = gateway,
		.entry = cJSON_CreateObject(),
		.key = str_copy(key),
		.wants_stream = wants_stream,
		.request_size = asked->size,
		.began = clock_now(),
		.first_token = NAN,
	};
	meter_init(&try->meter, gateway->route.api);
	json_set_size(try->entry, "n", ++gateway->tries);
	json_set_str(try->entry, "path", asked->target);
	traffic_add_request(gateway->setup.traffic, try->entry, asked->body, asked->size);
	account_sent(gateway);
}

static bool is_success(const struct one_try *try)
{
	return try->status / 100 == 2;
}

/* Taking a placeholder such as "ollama" out of an answer would spoil it. */
static const char *secret_of(const struct one_try *try)
{
	return scrubber_is_placeholder(try->key) && is_success(try) ? NULL : try->key;
}

void try_head(struct one_try *try, int status, const struct strv *headers)
{
	const char *type = headers_find(headers, "content-type");

	try->status = status;
	strv_add_all(&try->headers, strv_words(headers));
	scrubber_init(&try->scrubber, secret_of(try));
	json_set_str(json_set_object(try->entry, "response"), "content_type",
	             type && try->key && !scrubber_is_placeholder(try->key) && strstr(type, try->key) ? NULL : type);
	try->gateway->last_activity = clock_now();
}

static void take(struct one_try *try, struct buf *safe)
{
	if (!safe->size)
		return;
	try->gateway->last_activity = clock_now();
	if (!is_success(try)) {
		if (try->error_body.size < LARGEST_ERROR)
			buf_add(&try->error_body, safe->data, safe->size);
		buf_truncate(safe, 0);
		return;
	}
	traffic_add_response(try->gateway->setup.traffic, try->entry, safe->data, safe->size);
	meter_feed(&try->meter, safe->data, safe->size);
	if (isnan(try->first_token) && try->meter.reading.has_content) {
		try->first_token = clock_now() - try->began;
		try->gateway->account.heard = true;
	}
}

void try_body(struct one_try *try, const char *data, size_t size, struct buf *safe)
{
	scrubber_feed(&try->scrubber, data, size, safe);
	take(try, safe);
}

/* Anthropic lets another model answer what one declines, and OpenAI sells speed at other prices. */
static void note_service(struct one_try *try)
{
	const struct reading *reading = &try->meter.reading;

	if (str_in(reading->service_tier, WORDS("flex", "priority", "fast")))
		json_set_str(try->entry, "service_tier", reading->service_tier);
	if (str_in(reading->service_tier, WORDS("priority", "fast")) && str_equal(try->gateway->route.model, "gpt-5.5"))
		json_set_num(try->entry, "service_factor", 2.5);
	if (!route_is_fallback(&try->gateway->route, reading->model))
		return;
	json_set_str(try->entry, "answered_by", reading->model);
	account_warn(
	        try->gateway,
	        str_format("the provider let %s answer in its place; traffic.jsonl has 'answered_by' on those requests",
	                   reading->model));
}

static void settle(struct one_try *try)
{
	meter_finish(&try->meter);
	note_service(try);
	if (isnan(try->first_token) && try->meter.reading.finished)
		try->first_token = clock_now() - try->began;
	usage_record(try->entry, &try->meter.reading.usage, json_get(try->gateway->setup.model, "price"));
	account_ended(try->gateway, json_num(try->entry, "cost_usd"));
}

static struct try_end answered(struct one_try *try)
{
	try->gateway->account.heard = true;
	account_answer(try->gateway, &try->meter.reading.usage, isnan(try->first_token) ? 0 : try->first_token,
	               try->request_size);
	return (struct try_end){ .outcome = "answered" };
}

static struct try_end failed(struct one_try *try, enum fault fault, char *owned_text)
{
	struct try_end end = { .outcome = fault == FAULT_OVERFLOW ? "overflow" : "fault",
		               .error = take_str(&owned_text) };
	const char *milliseconds = headers_find(&try->headers, "retry-after-ms");
	double retry_after = milliseconds ? fault_retry_after(milliseconds) / 1000
	                                  : fault_retry_after(headers_find(&try->headers, "retry-after"));

	end.may_retry = account_fault(try->gateway, fault, end.error, clock_now() - try->began,
	                              retry_after > 0 ? retry_after : try->wait_in_words);
	return end;
}

static struct try_end failed_with(struct one_try *try, const char *lead, const char *message)
{
	/* Parsing may have undone an escape that hid the key from the scrubber. */
	AUTO_STR char *clean = scrubber_clean(message, secret_of(try));
	AUTO_STR char *whole = utf8_line(clean, 4000);
	AUTO_STR char *line = utf8_line(clean, 300);
	int status = is_success(try) ? 200 : try->status;
	enum fault fault = fault_classify(status, whole, try->gateway->account.answers > 0);
	const char *cure = fault == FAULT_OVERFLOW ? NULL : fault_cure(status, whole);

	try->wait_in_words = fault_wait_in_words(whole);
	return failed(try, fault,
	              str_format("%s%s%s%s%s", lead, *line ? ": " : "", line, cure ? "; " : "", cure ? cure : ""));
}

static struct try_end refused(struct one_try *try, struct buf *safe)
{
	const char *body = buf_str(&try->error_body);
	AUTO_JSON cJSON *json = json_parse(body, try->error_body.size);
	AUTO_STR char *message = json ? api_error_text(json) : str_copy(body);
	AUTO_STR char *lead = str_format("the provider answered %d", try->status);

	buf_add_str(safe, *body ? body : "\n");
	traffic_add_response(try->gateway->setup.traffic, try->entry, safe->data, safe->size);
	return failed_with(try, lead, message);
}

/* Some servers end with [DONE] and no reason. Pi takes that only when told to. */
static bool is_whole(const struct one_try *try, enum ending ending)
{
	const struct gateway_setup *setup = &try->gateway->setup;
	const struct reading *reading = &try->meter.reading;
	bool lenient = setup->takes_loopback || cJSON_IsFalse(json_get(setup->model, "compat.supportsFinishReason"));

	if (reading->error || (try->wants_stream && try->meter.form != FORM_EVENTS))
		return false;
	return reading->closed ? reading->finished || lenient : reading->finished && ending == ENDING_WHOLE;
}

static struct try_end unanswered(struct one_try *try, enum ending ending, const char *why)
{
	const char *address = try->gateway->route.base_url;

	if (ending == ENDING_EXHAUSTED) {
		account_halt(try->gateway, HALT_EXHAUSTED);
		return (struct try_end){ .outcome = "cancelled",
			                 .error = str_copy("the recording has no more answers") };
	}
	if (ending == ENDING_UNTRUSTED)
		return failed(
		        try, FAULT_LASTING,
		        str_format(
		                "cannot trust %s (%s); name its authority's certificate in SSL_CERT_FILE or NODE_EXTRA_CA_CERTS",
		                address, why));
	if (ending == ENDING_UNREACHABLE)
		return failed(
		        try, FAULT_UNREACHABLE,
		        str_format(
		                "cannot reach the model server at %s (%s); start it, or check base_url and the network",
		                address, why));
	return failed(try, FAULT_PASSING, str_format("the provider at %s gave no answer: %s", address, why));
}

static struct try_end judge_stream(struct one_try *try, enum ending ending, const char *why)
{
	if (try->meter.reading.error)
		return failed_with(try, "the provider sent an error inside its answer", try->meter.reading.error);
	if (ending != ENDING_WHOLE)
		return failed(try, FAULT_PASSING, str_format("the provider's answer was cut: %s", why));
	if (try->wants_stream && try->meter.form == FORM_JSON)
		return failed(try, FAULT_REQUEST,
		              str_copy("the server answered without the stream that was asked for; check 'api'"));
	return failed(try, FAULT_PASSING,
	              str_format("the provider's answer was cut, or is not %s: it has no closing event",
	                         try->gateway->route.api->name));
}

struct try_end try_finish(struct one_try *try, enum ending ending, const char *why, struct buf *safe)
{
	scrubber_finish(&try->scrubber, safe);
	take(try, safe);
	settle(try);
	if (!try->status)
		return unanswered(try, ending, why);
	if (!is_success(try))
		return refused(try, safe);
	if (is_whole(try, ending))
		return answered(try);

	struct try_end end = judge_stream(try, ending, why);

	end.broken = ending != ENDING_WHOLE || (!try->meter.reading.error && try->meter.form != FORM_JSON);
	return end;
}

struct try_end try_cancel(struct one_try *try)
{
	bool had_error = try->meter.reading.error != NULL;

	settle(try);
	/* A client may leave as soon as it has read the last event, or an error. */
	if (is_success(try) && is_whole(try, ENDING_WHOLE))
		return answered(try);
	if (had_error)
		return judge_stream(try, ENDING_WHOLE, "");
	return (struct try_end){ .outcome = "cancelled", .error = str_copy("the agent left before the answer ended") };
}

void try_record(struct one_try *try, const struct try_end *end, bool retried)
{
	json_set_num(try->entry, "status", try->status ? (double)try->status : NAN);
	json_set_str(try->entry, "outcome", end->outcome);
	if (end->error)
		json_set_str(try->entry, "error", end->error);
	if (end->broken)
		json_set_bool(try->entry, "broken", true);
	if (retried)
		json_set_bool(try->entry, "retried", true);
	json_set_num(try->entry, "seconds", round((clock_now() - try->began) * 1e4) / 1e4);
	json_set_num(try->entry, "first_token_seconds", round(try->first_token * 1e4) / 1e4);
	traffic_write(try->gateway->setup.traffic, try->entry);
}

void try_free(struct one_try *try)
{
	drop_json(&try->entry);
	drop_str(&try->key);
	strv_free(&try->headers);
	scrubber_finish(&try->scrubber, NULL);
	meter_free(&try->meter);
	buf_free(&try->error_body);
}

void try_end_free(struct try_end *end)
{
	drop_str(&end->error);
}
