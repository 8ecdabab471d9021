#include "pilab/gateway/truncation.h"

#include <math.h>

/* Bytes for each token of a request. A count outside these is of something else, such as images. */
#define DENSEST 2.5
#define LOOSEST 7.0
/* The settings around a conversation change too. */
#define MOST_CHANGED 512
#define SMALLEST_CONTEXT 2048

static bool is_plausible(struct prompt_size prompt)
{
	return prompt.bytes >= DENSEST * prompt.tokens && prompt.bytes <= LOOSEST * prompt.tokens;
}

static bool is_round(double tokens)
{
	return fabs(tokens - exp2(round(log2(tokens)))) <= 2;
}

double truncation_note(struct truncation_watch *watch, struct prompt_size prompt, double kept)
{
	struct prompt_size before = watch->believed;
	bool continues =
	        watch->last_bytes > 0 && prompt.bytes >= watch->last_bytes && kept + MOST_CHANGED >= watch->last_bytes;
	double added = prompt.bytes - watch->last_bytes;

	watch->last_bytes = prompt.bytes;
	if (!continues || prompt.tokens > before.tokens) {
		watch->has_risen |= continues;
		watch->believed = prompt;
		return 0;
	}

	double least = before.tokens + (prompt.bytes - before.bytes) / LOOSEST;
	/* Some servers count only what was not in their cache, and some give every answer the same figure. */
	bool counts_only_new = prompt.tokens <= added / DENSEST && prompt.tokens < before.tokens / 2;
	bool is_constant = prompt.tokens == before.tokens && !watch->has_risen && !is_round(prompt.tokens);
	/* A router's hosts count a little differently. */
	bool falls_short = least - prompt.tokens > fmax(256, before.tokens / 8);
	bool was_counted = is_plausible(before) || is_round(before.tokens);

	return was_counted && least > SMALLEST_CONTEXT && falls_short && !counts_only_new && !is_constant ? least : 0;
}

/* Ollama cuts it to the whole context, or in later releases to half. */
bool truncation_of_first(struct prompt_size prompt, double context)
{
	return prompt.tokens >= context - 2 || (prompt.bytes > 3 * context && prompt.bytes > LOOSEST * prompt.tokens);
}
