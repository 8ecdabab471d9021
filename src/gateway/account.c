#include "pilab/gateway/account.h"

#include "pilab/base/clock.h"
#include "pilab/base/str.h"

enum {
	MOST_FAULTS_IN_A_ROW = 4,
	LONGEST_WAIT = 600
};

void account_halt(struct gateway *gateway, enum halt halt)
{
	if (gateway->account.halt)
		return;
	gateway->account.halt = halt;
	gateway->setup.hooks.halt(gateway->setup.hooks.context);
}

bool account_permit(struct gateway *gateway, bool is_new_request, char **key)
{
	struct gateway_account *account = &gateway->account;
	const cJSON *settings = gateway->setup.settings;
	/* Asking again after a provider's fault does not use up the agent's requests. */
	bool counts = is_new_request && !fault_may_pass(account->fault);

	if (account->cost >= json_num(settings, "trial_usd") ||
	    (counts && (double)account->requests >= json_num(settings, "trial_requests")))
		account_halt(gateway, HALT_TRIAL_BUDGET);
	if (!account->halt && !gateway->setup.hooks.permit(gateway->setup.hooks.context, key))
		account_halt(gateway, HALT_RUN_BUDGET);
	account->requests += counts && !account->halt;
	return !account->halt;
}

void account_sent(struct gateway *gateway)
{
	gateway->waited = gateway_waited(gateway);
	gateway->waiting_since = 0;
	gateway->is_held_up = false;
	gateway->last_activity = clock_now();
	if (!gateway->in_flight++)
		gateway->busy_since = gateway->last_activity;
}

void account_ended(struct gateway *gateway, double dollars)
{
	if (!--gateway->in_flight)
		gateway->account.model_seconds += clock_now() - gateway->busy_since;
	if (dollars > 0) {
		gateway->account.cost += dollars;
		gateway->setup.hooks.spent(gateway->setup.hooks.context, dollars);
	}
}

void account_warn(struct gateway *gateway, char *owned)
{
	AUTO_STR char *warning = owned;

	if (!strv_has(&gateway->account.warnings, warning) && gateway->account.warnings.count < 10)
		strv_add(&gateway->account.warnings, warning);
}

static void warn_of_context(struct gateway *gateway, double real, const char *sign)
{
	double assumed = json_num(gateway->setup.model, "context");

	if (real > 0 && real < assumed)
		account_warn(
		        gateway,
		        str_format(
		                "the server %s a context of %.0f tokens, but the experiment assumes %.0f; raise the server's, or set 'context'",
		                sign, real, assumed));
}

/* Ollama drops the start of a prompt that does not fit, and says nothing: the count stalls just below a round size. */
static void watch_for_truncation(struct gateway *gateway, double prompt, double request_size)
{
	double round_size = exp2(ceil(log2(prompt)));

	if (prompt >= 2000 && prompt >= round_size * 0.95 && prompt <= gateway->last_prompt_tokens &&
	    request_size > gateway->last_request_size)
		warn_of_context(gateway, round_size, "seems to cut prompts to");
	gateway->last_prompt_tokens = prompt;
	gateway->last_request_size = request_size;
}

void account_answer(struct gateway *gateway, const struct usage *usage, double first_token_seconds, size_t request_size)
{
	gateway->faults_in_a_row = 0;
	gateway->account.fault = FAULT_NONE;
	gateway->account.answers++;
	gateway->account.first_token_seconds += first_token_seconds;
	if (usage->known)
		watch_for_truncation(gateway, usage_prompt(usage), (double)request_size);
	else
		account_warn(
		        gateway,
		        str_copy(
		                "the server reports no usage, so tokens and cost are unknown and no money budget can hold"));
}

bool account_fault(struct gateway *gateway, enum fault fault, const char *text, double seconds, double retry_after)
{
	struct gateway_account *account = &gateway->account;

	account->fault = fault;
	str_set(&account->fault_text, str_copy(text));
	if (fault == FAULT_OVERFLOW)
		warn_of_context(gateway, (double)fault_context_size(text), "has");
	if (fault == FAULT_OVERFLOW && !account->answers)
		account_warn(
		        gateway,
		        str_copy(
		                "a trial's first request did not fit, so the model never saw the task; raise the server's context, or shorten the prompt"));
	if (!fault_may_pass(fault)) {
		if (fault == FAULT_LASTING)
			account_halt(gateway, HALT_FAULT);
		return false;
	}
	if (!gateway->setup.retries || ++gateway->faults_in_a_row == MOST_FAULTS_IN_A_ROW ||
	    retry_after > LONGEST_WAIT) {
		account_halt(gateway, HALT_FAULT);
		return false;
	}

	/* The jitter keeps trials that met the same fault from all coming back at once. */
	double now = clock_now(),
	       backoff = exp2((double)gateway->faults_in_a_row - 1) * (1 + fmod(now * 1e6, 256) / 1024);

	gateway->not_before = now + (gateway->setup.never_waits ? 0 : fmax(backoff, retry_after));
	gateway->waited = gateway_waited(gateway) + (gateway->in_flight ? 0 : seconds);
	gateway->waiting_since = now;
	account->model_seconds = fmax(0, account->model_seconds - (gateway->in_flight ? 0 : seconds));
	return true;
}
