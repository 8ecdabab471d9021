#include "../support/unit.h"

#include "pilab/format/sse.h"

static void note(const char *name, const char *data, size_t size, void *seen)
{
	buf_format(seen, "<%s|%.*s>", name, (int)size, data);
}

static char *events(const char *text, size_t split)
{
	struct buf seen = { 0 };
	struct sse_reader reader;

	sse_init(&reader, note, &seen);
	sse_feed(&reader, text, split);
	sse_feed(&reader, text + split, strlen(text) - split);
	sse_finish(&reader);
	return buf_take(&seen);
}

TEST(events_are_the_same_wherever_the_stream_is_split)
{
	static const char text[] =
	        "\xEF\xBB\xBF"
	        "event: a\r\ndata: 1\r\ndata:  2\r\n\r\n: note\n\nevent: empty\n\nid: 7\ndata:3\n\ndata: last";

	for (size_t split = 0; split <= strlen(text); split++)
		assert_made(events(text, split), "<a|1\n 2><|3><|last>");
}

TEST(a_huge_event_is_skipped_and_the_next_is_read)
{
	AUTO_STR char *text = str_format("data: %*s\n\ndata: next\n\n", (int)(5 * MIB), "x");

	assert_made(events(text, 100), "<|next>");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(events_are_the_same_wherever_the_stream_is_split),
		cmocka_unit_test(a_huge_event_is_skipped_and_the_next_is_read),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
