#include "pilab/gateway/scrub.h"

#include <string.h>

#include "pilab/base/str.h"

#define MASK "[key removed]"

void scrubber_init(struct scrubber *scrubber, const char *key)
{
	*scrubber = (struct scrubber){ 0 };
	if (!key || strlen(key) < 4)
		return;
	scrubber->forms[0] = str_copy(key);
	scrubber->forms[1] = strchr(key, '/') ? str_replace(key, "/", "\\/") : NULL;
}

static void replace_all(struct buf *text, const char *form)
{
	AUTO_BUF struct buf original = *text;
	const char *at = buf_str(&original), *end = at + original.size;

	*text = (struct buf){ 0 };
	for (const char *found; (found = memmem(at, (size_t)(end - at), form, strlen(form)));
	     at = found + strlen(form)) {
		buf_add(text, at, (size_t)(found - at));
		buf_add_str(text, MASK);
	}
	buf_add(text, at, (size_t)(end - at));
}

static size_t unfinished(const struct buf *text, const char *form)
{
	size_t length = strlen(form) - 1 < text->size ? strlen(form) - 1 : text->size;

	while (length && memcmp(text->data + text->size - length, form, length) != 0)
		length--;
	return length;
}

void scrubber_feed(struct scrubber *scrubber, const char *data, size_t size, struct buf *out)
{
	struct buf *held = &scrubber->held;
	size_t keep = 0;

	buf_add(held, data, size);
	for (size_t i = 0; i < COUNT(scrubber->forms) && scrubber->forms[i]; i++)
		replace_all(held, scrubber->forms[i]);
	for (size_t i = 0; i < COUNT(scrubber->forms) && scrubber->forms[i]; i++) {
		size_t length = unfinished(held, scrubber->forms[i]);

		keep = length > keep ? length : keep;
	}
	buf_add(out, held->data, held->size - keep);
	buf_consume(held, held->size - keep);
}

void scrubber_finish(struct scrubber *scrubber, struct buf *out)
{
	if (out)
		buf_add(out, scrubber->held.data, scrubber->held.size);
	buf_free(&scrubber->held);
	for (size_t i = 0; i < COUNT(scrubber->forms); i++)
		drop_str(&scrubber->forms[i]);
}

bool scrubber_is_placeholder(const char *key)
{
	return !key || strlen(key) < 8 || (strlen(key) < 12 && !strpbrk(key, "0123456789") && !str_starts(key, "sk-"));
}
