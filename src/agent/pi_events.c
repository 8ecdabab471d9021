#include "pilab/agent/pi_events.h"

#include <string.h>

#include "pilab/base/str.h"

/* Pi puts the type first, so it can be read even of a line that was cut. */
static bool has_type(const char *line, const char *const *types)
{
	static const char lead[] = "{\"type\":\"";

	if (!str_starts(line, lead))
		return false;
	line += strlen(lead);
	for (; *types; types++)
		if (str_starts(line, *types) && line[strlen(*types)] == '"')
			return true;
	return false;
}

static char *text_of(const cJSON *content, const char *kind)
{
	struct buf text = { 0 };

	if (cJSON_IsString(content) && str_equal(kind, "text"))
		buf_add_str(&text, content->valuestring);
	JSON_EACH(block, content)
		if (str_equal(json_str(block, "type"), kind))
			buf_add_str(&text, json_str_or(block, kind, ""));
	return buf_take(&text);
}

static void add_section(struct transcript *transcript, const char *title, const char *text)
{
	AUTO_STR char *section = str_format("== %s\n%s%s\n", title, text, str_ends(text, "\n") || !*text ? "" : "\n");

	transcript_say(transcript, section);
}

static void log_message(struct transcript *transcript, cJSON *event)
{
	const cJSON *message = json_get(event, "message");
	const char *role = json_str(message, "role");
	AUTO_STR char *thinking = text_of(json_get(message, "content"), "thinking");
	AUTO_STR char *text = text_of(json_get(message, "content"), "text");

	if (!str_in(role, WORDS("user", "assistant")))
		return;
	if (*thinking)
		add_section(transcript, "thinking", thinking);
	if (*text)
		add_section(transcript, role, text);
	if (json_str(message, "errorMessage"))
		add_section(transcript, "error", json_str(message, "errorMessage"));
	if (str_equal(role, "assistant")) {
		json_set_size(event, "exchange", transcript->exchange);
		str_set(&transcript->last_words, take_str(&text));
	}
}

static void log_call(struct transcript *transcript, const cJSON *event)
{
	const cJSON *arguments = json_get(event, "args");
	AUTO_STR char *title = str_format("call %s", json_str_or(event, "toolName", "?"));
	AUTO_STR char *shown = json_count(arguments) == 1 && json_str(arguments, "command")
	                               ? str_copy(json_str(arguments, "command"))
	                               : json_print(arguments);

	add_section(transcript, title, shown);
}

static void log_event(struct transcript *transcript, cJSON *event, const char *type)
{
	if (str_equal(type, "message_end")) {
		log_message(transcript, event);
	} else if (str_equal(type, "tool_execution_start")) {
		log_call(transcript, event);
	} else if (str_equal(type, "tool_execution_end")) {
		AUTO_STR char *output = text_of(json_get(event, "result.content"), "text");

		add_section(transcript, json_true(event, "isError") ? "output (failed)" : "output", output);
	} else if (str_equal(type, "compaction_end")) {
		add_section(transcript, "compaction",
		            json_str_or(event, "result.summary", json_str_or(event, "errorMessage", "")));
	} else if (str_equal(type, "agent_end")) {
		json_unset(event, "messages");
	}
}

static void note_overlong(struct transcript *transcript, const char *line)
{
	/* It repeats the whole conversation, which is dropped from a short one too. */
	if (has_type(line, WORDS("agent_end"))) {
		log_format(&transcript->events, "{\"type\":\"agent_end\"}\n");
		return;
	}
	transcript_say(transcript, "[pilab: an event over 2 MiB left out]\n");
	if (has_type(line, WORDS("message_end", "compaction_end")))
		log_format(&transcript->events, "{\"type\":\"left_out\"}\n");
}

void pi_read_event(const char *line, size_t size, bool whole, void *context)
{
	struct transcript *transcript = context;

	/* Each of these repeats what a later event says whole, and together they are most of the bytes. */
	if (has_type(line, WORDS("message_update", "message_start", "tool_execution_update", "turn_end")))
		return;
	if (!whole) {
		note_overlong(transcript, line);
		return;
	}

	AUTO_JSON cJSON *event = json_parse(line, size);

	if (!json_str(event, "type")) {
		transcript_say(transcript, line);
		transcript_say(transcript, "\n");
		return;
	}
	log_event(transcript, event, json_str(event, "type"));

	AUTO_STR char *printed = json_print(event);

	log_format(&transcript->events, "%s\n", printed);
}
