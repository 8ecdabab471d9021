#include "pilab/gateway/try.h"

#include <string.h>

#include "pilab/base/str.h"
#include "pilab/gateway/account.h"
#include "pilab/gateway/setup_watch.h"

#define LARGEST_ERROR (64 * KIB)
#define MOST_HELD MIB

static double now(const struct one_try *try)
{
	return awake_now(try->gateway->setup.clock);
}

void try_begin(struct one_try *try, struct gateway *gateway, const struct incoming *asked, const char *key)
{
	*try = (struct one_try){
		.gateway = gateway,
		.entry = cJSON_CreateObject(),
		.key = str_copy(key),
		.asked = asked,
		.began = awake_now(gateway->setup.clock),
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
}

static void note_content(struct one_try *try)
{
	try->gateway->last_content = now(try);
	try->gateway->account.heard = true;
	if (isnan(try->first_token))
		try->first_token = now(try) - try->began;
}

static void release(struct one_try *try, struct buf *safe)
{
	buf_add(safe, buf_str(&try->held), try->held.size);
	buf_truncate(&try->held, 0);
	try->is_seen |= safe->size > 0;
}

static void take(struct one_try *try, struct buf *safe)
{
	if (!safe->size)
		return;
	if (!is_success(try)) {
		if (try->error_body.size < LARGEST_ERROR)
			buf_add(&try->error_body, safe->data, safe->size);
		buf_truncate(safe, 0);
		return;
	}

	size_t pieces = try->meter.reading.pieces;

	traffic_add_response(try->gateway->setup.traffic, try->entry, safe->data, safe->size);
	meter_feed(&try->meter, safe->data, safe->size);
	if (try->meter.reading.pieces > pieces)
		note_content(try);
	buf_add(&try->held, safe->data, safe->size);
	buf_truncate(safe, 0);
	if (!diagnosis_is_in_doubt(&try->meter) || try->held.size > MOST_HELD)
		release(try, safe);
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
	if (try->meter.reading.from_ollama)
		try->gateway->server.kind = SERVER_OLLAMA;
	if (isnan(try->first_token) && try->meter.reading.finished)
		try->first_token = now(try) - try->began;
	usage_record(try->entry, &try->meter.reading.usage, json_get(try->gateway->setup.model, "price"));
	account_ended(try->gateway, json_num(try->entry, "cost_usd"));
}

static struct diagnosis diagnose_try(const struct one_try *try, enum ending ending, const char *why)
{
	const struct gateway *gateway = try->gateway;

	return diagnose(&(struct reply){
	        .route = &gateway->route,
	        .asked = try->asked,
	        .status = try->status,
	        .headers = &try->headers,
	        .meter = &try->meter,
	        .error_body = buf_str(&try->error_body),
	        .ending = ending,
	        .why = why,
	        .secret = secret_of(try),
	        .from_ollama = gateway->server.kind == SERVER_OLLAMA,
	        .answered = gateway->account.answers > 0,
	        .answered_in_run = gateway->account.heard || gateway->setup.was_heard,
	        /* Some servers end with [DONE] and no reason. Pi takes that only when told to. */
	        .needs_no_reason = gateway->setup.takes_loopback ||
	                           cJSON_IsFalse(json_get(gateway->setup.model, "compat.supportsFinishReason")),
	        .is_replayed = gateway->setup.is_replay,
	});
}

/* An answer, or a failure that is the model's own: either way its turn is used, and its time is its own. */
static struct try_end models_turn(struct one_try *try, const struct diagnosis *diagnosis)
{
	static const struct {
		enum finish finish;
		const char *outcome;
	} failures[] = {
		[FAULT_OVERFLOW] = { FINISH_CONTEXT, "overflow" },
		[FAULT_BAD_OUTPUT] = { FINISH_BAD_OUTPUT, "bad_output" },
		[FAULT_FILTERED] = { FINISH_FILTERED, "filtered" },
	};
	struct gateway *gateway = try->gateway;
	const struct reading *reading = &try->meter.reading;
	enum fault fault = diagnosis->fault;

	gateway->account.heard |= !fault || fault == FAULT_BAD_OUTPUT;
	account_model_replied(gateway);
	conduct_note(&gateway->account.conduct, try->asked->offers_tools,
	             fault ? failures[fault].finish : diagnosis->finish, reading);
	if (!fault)
		account_answer(gateway, &reading->usage, isnan(try->first_token) ? 0 : try->first_token);
	if (diagnosis->finish == FINISH_LENGTH || diagnosis->finish == FINISH_FILTERED)
		json_set_str(try->entry, "finish", diagnosis->finish == FINISH_LENGTH ? "length" : "filtered");
	setup_watch(try, diagnosis);
	return (struct try_end){ .outcome = fault ? failures[fault].outcome : "answered",
		                 .error = str_copy(diagnosis->text),
		                 .broken = diagnosis->broken };
}

static struct try_end conclude(struct one_try *try, const struct diagnosis *diagnosis)
{
	if (!diagnosis->fault || fault_is_models(diagnosis->fault))
		return models_turn(try, diagnosis);

	bool may_retry = account_fault(try->gateway, diagnosis, now(try) - try->began, try->is_seen);

	/* A recording holds only the tries that the agent saw. */
	return (struct try_end){ .outcome = "fault",
		                 .error = str_copy(diagnosis->text),
		                 .broken = diagnosis->broken,
		                 .again = may_retry && !try->is_seen && !try->gateway->setup.is_replay };
}

struct try_end try_finish(struct one_try *try, enum ending ending, const char *why, struct buf *safe)
{
	scrubber_finish(&try->scrubber, safe);
	take(try, safe);
	settle(try);
	if (ending == ENDING_EXHAUSTED) {
		account_halt(try->gateway, HALT_EXHAUSTED);
		return (struct try_end){ .outcome = "cancelled",
			                 .error = str_copy("the recording has no more answers") };
	}
	if (try->status && !is_success(try)) {
		buf_add_str(safe, *buf_str(&try->error_body) ? try->error_body.data : "\n");
		traffic_add_response(try->gateway->setup.traffic, try->entry, safe->data, safe->size);
	}

	AUTO_DIAGNOSIS struct diagnosis diagnosis = diagnose_try(try, ending, why);
	struct try_end end = conclude(try, &diagnosis);

	/* In place of a passing fault the agent sees a cut, after which it asks again whatever the fault's words were.
	 */
	if (!fault_may_pass(diagnosis.fault))
		release(try, safe);
	return end;
}

struct try_end try_cancel(struct one_try *try)
{
	const struct reading *reading = &try->meter.reading;
	bool had_error = reading->error.message != NULL;

	settle(try);
	/* A client may leave as soon as it has read the last event, or an error. */
	if (is_success(try) && (had_error || (!reading->error.message && (reading->finished || reading->closed)))) {
		AUTO_DIAGNOSIS struct diagnosis diagnosis = diagnose_try(try, ENDING_WHOLE, "");

		return conclude(try, &diagnosis);
	}
	setup_watch(try, NULL);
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
	json_set_num(try->entry, "seconds", round((now(try) - try->began) * 1e4) / 1e4);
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
	buf_free(&try->held);
}

void try_end_free(struct try_end *end)
{
	drop_str(&end->error);
}
