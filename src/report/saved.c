/* A JSON report, read back. Only its trials are taken: the figures are worked out again. */

#include "pilab/base/file.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/report/model.h"

#define LARGEST_REPORT (512 * MIB)

static bool is_trial(const cJSON *json)
{
	return json_str(json, "task") && json_str(json, "model") &&
	       str_equal(json_str(json, "verdict"), verdict_name(result_verdict(json)));
}

static bool take_trials(struct report *report, const cJSON *json, const char *path, struct error *err)
{
	if (!json_size(json, "format") || !cJSON_IsArray(json_get(json, "trials")))
		return fail(err, "'%s' is not a report from 'pilab report --format json'", path);
	if (json_size(json, "format") > REPORT_FORMAT)
		return fail(err, "'%s' has format %zu, from a later pilab", path, json_size(json, "format"));
	strv_add(&report->runs, path);
	JSON_EACH(item, json_get(json, "trials")) {
		if (!is_trial(item))
			return fail(err, "'%s': trial %zu lacks its task, model or verdict", path,
			            report->trial_count + 1);

		struct trial *trial = report_add_trial(report, json_str(item, "task"), json_str(item, "model"),
		                                       json_str_or(item, "condition", "default"),
		                                       json_size(item, "trial"), json_str_or(item, "dir", path));

		trial_take_result(report, trial, item);
	}
	if (cJSON_IsFalse(json_get(json, "complete")))
		strv_format(&report->gaps, "'%s' was saved from incomplete results.", path);
	return true;
}

static struct report *read_saved(const char *path, struct error *err)
{
	AUTO_BUF struct buf text = { 0 };

	/* As text that a person saved: PowerShell's > writes UTF-16. */
	if (!file_read_text(path, LARGEST_REPORT, &text, err))
		return NULL;

	AUTO_JSON cJSON *json = json_parse(buf_str(&text), text.size);

	if (!json) {
		fail(err, "'%s' is not valid JSON; expected a run's folder or a JSON report", path);
		return NULL;
	}

	struct report *report = mem_new(1, sizeof(*report));

	if (take_trials(report, json, path, err))
		report_sum_up(report);
	else
		drop_report(&report);
	return report;
}

struct report *report_open(const char *path, struct error *err)
{
	AUTO_STRV struct strv dirs = { 0 };

	if (!path_is_dir(path))
		return read_saved(path, err);
	strv_add(&dirs, path);
	return report_load(&dirs, err);
}
