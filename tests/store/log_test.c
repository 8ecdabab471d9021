#include "../support/unit.h"

#include "pilab/format/json.h"
#include "pilab/store/log.h"

static void count_line(const cJSON *line, void *context)
{
	struct buf *seen = context;

	if (json_size(line, "n") % 200000 == 1 || json_str(line, "type"))
		buf_format(seen, "%s%zu ", json_str_or(line, "type", ""), json_size(line, "n"));
}

TEST(a_long_log_of_json_is_cut_between_lines)
{
	struct log log = { 0 };
	AUTO_BUF struct buf seen = { 0 };
	AUTO_BUF struct buf text = { 0 };

	assert_true(log_open(&log, "a.jsonl", NULL));
	log.head_room = 8 * MIB;
	for (int n = 1; n <= 200001; n++)
		log_format(&log, "{\"n\":%d,\"pad\":\"%060d\"}\n", n, 0);
	assert_true(log_close(&log, NULL) && file_read("a.jsonl", 10 * MIB + 100, &text, NULL));
	json_read_lines("a.jsonl", count_line, &seen);
	assert_string_equal(buf_str(&seen), "1 left_out0 200001 ");
	assert_true(str_starts(strchr(strstr(text.data, "left_out"), '\n'), "\n{\"n\":"));
}

TEST(a_write_that_fails_is_told_at_the_close)
{
	struct log log = { 0 };
	AUTO_ERROR struct error err = { 0 };

	assert_true(log_open(&log, "/dev/full", NULL));
	log_write(&log, "x", 1);
	assert_false(log_close(&log, &err));
	assert_contains(err.message, "No space left");
}

int main(void)
{
	const struct CMUnitTest tests[] = { IN_SCRATCH(a_long_log_of_json_is_cut_between_lines),
		                            IN_SCRATCH(a_write_that_fails_is_told_at_the_close) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
