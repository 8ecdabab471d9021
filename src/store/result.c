#include "pilab/store/result.h"

#include "pilab/base/file.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/base/utf8.h"
#include "pilab/store/folder.h"

const char *const token_kinds[TOKEN_KINDS] = { "input", "cache_read", "cache_write", "output" };

static const char *const verdict_names[] = { "ERROR", "PASS", "FAIL", "PENDING", NULL };

const char *verdict_name(enum verdict verdict)
{
	return verdict_names[verdict];
}

enum verdict result_verdict(const cJSON *result)
{
	for (enum verdict verdict = VERDICT_PASS; verdict <= VERDICT_PENDING; verdict++)
		if (str_equal(json_str(result, "verdict"), verdict_name(verdict)))
			return verdict;
	return VERDICT_ERROR;
}

void result_set_verdict(cJSON *result, enum verdict verdict, const char *reason, const char *detail)
{
	AUTO_STR char *line = utf8_line(detail, 600);

	json_set_str(result, "verdict", verdict_name(verdict));
	json_set_str(result, "reason", reason);
	json_set_str(result, "detail", line);
}

bool result_lacks_only_verifying(const cJSON *result)
{
	return str_in(json_str(result, "reason"), WORDS("interrupted", "engine")) && json_str(result, "tree") &&
	       !str_equal(json_str_or(result, "ended", "error"), "error");
}

cJSON *result_read(const char *trial_dir, struct error *err)
{
	AUTO_STR char *path = path_join(trial_dir, "result.json");
	AUTO_JSON cJSON *result = json_read(path, err);

	if (!result)
		return NULL;
	if (json_size(result, "format") > STORE_FORMAT)
		fail(err, "'%s' has format %zu, from a later pilab", path, json_size(result, "format"));
	else if (!str_in(json_str(result, "verdict"), verdict_names) || !json_str(result, "reason") ||
	         !json_str(result, "task") || !json_str(result, "model") || !json_str(result, "condition") ||
	         !json_size(result, "trial"))
		fail(err, "'%s' is not a trial's result", path);
	else
		return take_json(&result);
	return NULL;
}

bool result_write(const char *trial_dir, const cJSON *result, struct error *err)
{
	AUTO_STR char *verdict_path = path_join(trial_dir, "verdict");
	AUTO_STR char *word = str_format("%s\n", verdict_name(result_verdict(result)));
	AUTO_STR char *path = path_join(trial_dir, "result.json");

	return file_write_str(verdict_path, word, err) && json_write(path, result, err);
}
