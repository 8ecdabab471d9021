#include "pilab/run/conclusion.h"

#include <signal.h>
#include <string.h>

#include "pilab/base/str.h"
#include "pilab/base/utf8.h"
#include "pilab/container/engine.h"

void conclusion_fail(struct conclusion *conclusion, const char *reason, bool may_pass, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	str_set(&conclusion->detail, str_vformat(fmt, args));
	va_end(args);
	conclusion->reason = reason;
	conclusion->may_pass = may_pass;
}

static bool blame_provider(const struct session *session, struct conclusion *conclusion)
{
	const struct gateway_account *account = &session->gateway.account;

	if (account->fault) {
		/* The gateway has spent the retries on waiting. */
		bool is_waited_out = account->fault == FAULT_RATE_LIMIT && account->halt == HALT_FAULT;

		conclusion_fail(conclusion, "provider", fault_may_pass(account->fault) && !is_waited_out, "%s",
		                account->fault_text);
		return true;
	}
	/* A slow model is the model's affair; a server that says nothing for most of the trial is not. */
	if (session->stop == STOP_TIMEOUT && session->silence > 0 &&
	    (!account->heard || session->silence > session->seconds / 2)) {
		conclusion_fail(
		        conclusion, "provider", true,
		        "the provider left a request unanswered for %.0f s, until the trial's time ran out; check the server, or raise timeout",
		        session->silence);
		return true;
	}
	return false;
}

static void blame_start(const struct session *session, struct conclusion *conclusion)
{
	const struct buf *said = &session->transcript.stderr_tail;
	const char *error = strstr(buf_str(said), "Error");
	AUTO_STR char *words = utf8_line(error ? error : buf_str(said), 300);

	if (session->gateway.account.refusal)
		str_set(&words, str_copy(session->gateway.account.refusal));
	if (session->stop == STOP_EXITED)
		conclusion_fail(conclusion, "agent_start", false,
		                "the agent ended with exit %d before it reached the model%s%s", session->exit_status,
		                *words ? ": " : "; see agent.log", words);
	else
		conclusion_fail(conclusion, "agent_start", true, "the agent never reached the model%s%s",
		                *words ? ": " : "; see agent.log", words);
}

static void blame_container_start(const struct guest *guest, struct conclusion *conclusion)
{
	AUTO_STR char *complaint = engine_complaint(&guest->complaints);

	conclusion_fail(conclusion, "engine", !engine_fault_is_lasting(&guest->complaints),
	                "the agent's container did not start: %s", complaint);
}

/* True if the engine is at fault. */
static bool consult_engine(const struct session *session, struct conclusion *conclusion, bool *out_of_memory)
{
	const struct side *container = &session->container;
	AUTO_STR char *why = NULL;
	bool was_killed = session->stop == STOP_EXITED && session->exit_status > 128;

	if (!container->guest.container || !(container->was_lost || was_killed))
		return false;

	enum fate fate = guest_fate(&container->guest, &why);

	*out_of_memory = fate == FATE_OUT_OF_MEMORY;
	if (container->was_lost && !container->is_ready && !*out_of_memory)
		blame_container_start(&container->guest, conclusion);
	else if (container->was_lost && fate == FATE_ENGINE)
		conclusion_fail(conclusion, "engine", true, "%s", why);
	return conclusion->reason != NULL;
}

static const char *const last_answers[FINISH_UNLISTED + 1] = {
	[FINISH_CONTEXT] = "context",
	[FINISH_BAD_OUTPUT] = "bad_output",
	[FINISH_LENGTH] = "length",
	[FINISH_FILTERED] = "filtered",
};

static const char *fair_end(const struct session *session, bool out_of_memory)
{
	const struct gateway_account *account = &session->gateway.account;

	if (account->halt == HALT_TRIAL_BUDGET)
		return "budget";
	if (session->stop == STOP_TIMEOUT || account->halt == HALT_EXHAUSTED)
		return "timeout";
	if (session->stop == STOP_DISK)
		return "disk";
	if (out_of_memory)
		return "oom";
	if (last_answers[account->conduct.finish])
		return last_answers[account->conduct.finish];
	return session->stop == STOP_EXITED && session->exit_status == 0 ? "done" : "crashed";
}

struct conclusion conclusion_of(const struct session *session)
{
	const struct gateway_account *account = &session->gateway.account;
	struct conclusion conclusion = { .ended = "error" };
	bool out_of_memory = false;

	if (session->stop == STOP_CANCELLED)
		conclusion_fail(&conclusion, "interrupted", false, "the run was interrupted");
	else if (session->trouble.message)
		conclusion_fail(&conclusion, "engine", false, "%s", session->trouble.message);
	else if (account->halt == HALT_RUN_BUDGET)
		conclusion_fail(&conclusion, "budget", false, "the run's budget ran out; raise budget.usd and resume");
	else if (consult_engine(session, &conclusion, &out_of_memory) || blame_provider(session, &conclusion))
		return conclusion;
	else if (!account->requests && out_of_memory)
		conclusion_fail(&conclusion, "agent_start", false,
		                "the agent ran out of memory before it reached the model; raise limits.memory");
	else if (!account->heard)
		blame_start(session, &conclusion);
	else
		conclusion.ended = fair_end(session, out_of_memory);
	return conclusion;
}

void conclusion_free(struct conclusion *conclusion)
{
	drop_str(&conclusion->detail);
}
