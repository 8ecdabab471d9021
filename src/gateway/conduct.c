#include "pilab/gateway/conduct.h"

#include "pilab/base/str.h"

/* The forms that chat templates teach. */
static bool holds_call(const char *text)
{
	return str_mentions(text, WORDS("<tool_call>", "<function=", "<function_calls>", "<invoke ", "[TOOL_CALLS]",
	                                "<|python_tag|>", "<|tool_call")) ||
	       (str_mentions(text, WORDS("\"name\"")) && str_mentions(text, WORDS("\"arguments\"", "\"parameters\"")));
}

void conduct_note(struct conduct *conduct, bool offers_tools, enum finish finish, const struct reading *reading)
{
	/* A request without the tools is a side matter, such as a summary, and says nothing of how the work ended. */
	if (conduct->had_tools && !offers_tools && finish != FINISH_CONTEXT)
		return;
	conduct->had_tools |= offers_tools;
	conduct->answers += finish != FINISH_CONTEXT;
	conduct->tool_calls += reading->calls_tool && finish == FINISH_STOP;
	conduct->cut += finish == FINISH_LENGTH;
	conduct->filtered += finish == FINISH_FILTERED;
	conduct->bad_outputs += finish == FINISH_BAD_OUTPUT;
	conduct->wrote_call = offers_tools && !reading->calls_tool && holds_call(buf_str(&reading->text));
	conduct->finish = finish;
}

static const char *about_tools(const struct conduct *conduct, const struct server *server)
{
	bool called_none = conduct->had_tools && conduct->answers && !conduct->tool_calls;

	if (called_none && server->hides_tools)
		return "no tool was called, and the server's chat template does not show the model its tools; choose a model that calls tools, or give llama-server a template with --chat-template-file";
	if (conduct->wrote_call)
		return "a tool call came as plain text, so it did not run; choose a model whose calls this server can parse, such as qwen3-coder on Ollama";
	return called_none && !conduct->bad_outputs
	               ? "no tool was called; the model or its server may be unable to, which 'pilab doctor --try' tests"
	               : NULL;
}

void conduct_warnings(const struct conduct *conduct, const struct server *server, struct strv *warnings)
{
	if (conduct->cut)
		strv_add(
		        warnings,
		        "an answer was cut at max_tokens, or at the end of the context; raise the model's 'max_tokens' or 'context'");
	if (conduct->filtered)
		strv_add(warnings, "the provider's content filter stopped an answer");
	if (conduct->bad_outputs)
		strv_add(
		        warnings,
		        "the server could not parse what the model wrote, most often a tool call; traffic.jsonl has its errors");
	if (about_tools(conduct, server))
		strv_add(warnings, about_tools(conduct, server));
}
