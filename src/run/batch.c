#include "pilab/run/batch.h"

#include <stdlib.h>
#include <unistd.h>

#include "pilab/base/asset.h"
#include "pilab/base/dir.h"
#include "pilab/base/file.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/run/slurm.h"
#include "pilab/store/folder.h"
#include "pilab/store/result.h"

#define SCRIPT_FILE "job.sh"
#define JOB_FILE "job.id"

static char *shard_path(const struct batch *batch, size_t index, const char *ending)
{
	AUTO_STR char *name = str_format("shard-%zu%s", index, ending);

	return path_join(batch->dir, name);
}

/* NULL if the file is missing or blank. */
static char *read_word(const char *path)
{
	AUTO_BUF struct buf text = { 0 };

	return file_read(path, KIB, &text, NULL) && !str_blank(text.data) ? str_trimmed(text.data) : NULL;
}

static bool is_usable(const char *dir)
{
	AUTO_STR char *script = path_join(dir, SCRIPT_FILE);
	AUTO_BUF struct buf text = { 0 };

	return folder_is_free(dir) ||
	       (file_read(script, MIB, &text, NULL) && str_mentions(buf_str(&text), WORDS("Written by pilab submit")));
}

bool batch_open(struct batch *batch, const char *out, struct error *err)
{
	if (out && !is_usable(out))
		return fail(err, "--out: '%s' is neither a folder from 'pilab submit' nor an empty one", out);
	batch->dir = out ? str_copy(out) : folder_create_unique("runs", json_str(batch->rig->experiment, "name"), err);
	if (!batch->dir || !dir_create(batch->dir, err) || (batch->lock = folder_lock(batch->dir, err)) < 0)
		return false;

	AUTO_STR char *path = path_join(batch->dir, JOB_FILE);

	batch->job = read_word(path);
	return !batch->job || slurm_is_job(batch->job) || fail(err, "'%s' holds no job's id; remove it", path);
}

static bool check_shard(const struct batch *batch, const char *dir, struct error *err)
{
	AUTO_JSON cJSON *plan = folder_read_plan(dir, err);
	struct shard shard = { json_get(plan, "shard") ? json_size(plan, "shard.index") : 1,
		               json_get(plan, "shard") ? json_size(plan, "shard.count") : 1 };

	if (!plan)
		return false;
	if (shard.count != batch->count)
		return fail(err, "'%s' was split in %zu; give --shards %zu, or use a new folder", batch->dir,
		            shard.count, shard.count);
	return plan_check_resume(plan, dir, batch->rig, shard, err);
}

bool batch_check_resume(const struct batch *batch, struct error *err)
{
	AUTO_STRV struct strv runs = { 0 };

	folder_find_runs(batch->dir, &runs);
	STRV_EACH(run, &runs)
		if (!check_shard(batch, run, err))
			return false;
	return true;
}

static bool is_decided(const char *trial_dir)
{
	AUTO_JSON cJSON *result = result_read(trial_dir, NULL);

	return result_verdict(result) == VERDICT_PASS || result_verdict(result) == VERDICT_FAIL;
}

struct search {
	const struct rig *rig;
	bool found;
};

/* A trial that an earlier, higher --trials planned is resumed too. */
static void look_for_undecided(const struct planned_trial *trial, void *context)
{
	struct search *search = context;
	struct slot slot;

	if (!search->found && slot_locate(&slot, search->rig, trial->task, trial->model, trial->condition))
		search->found = !is_decided(trial->dir);
}

static bool has_work_left(const struct batch *batch, size_t index)
{
	AUTO_STR char *dir = shard_path(batch, index, "");
	AUTO_JSON cJSON *plan = folder_read_outline(dir, NULL);
	AUTO_SLOTS struct slots slots = { 0 };
	struct search search = { batch->rig, !plan };

	if (plan)
		plan_slots(batch->rig, (struct shard){ index, batch->count }, &slots);
	for (size_t i = slots.count; i-- && !search.found;) {
		AUTO_STR char *trial_dir = slot_dir(&slots.items[i], batch->rig, dir);

		search.found = !is_decided(trial_dir);
	}
	folder_each_trial(dir, plan, look_for_undecided, &search);
	return search.found;
}

void batch_find_missing(struct batch *batch)
{
	batch->missing = mem_resize(batch->missing, batch->count, sizeof(size_t));
	batch->missing_count = 0;
	for (size_t index = 1; index <= batch->count; index++)
		if (has_work_left(batch, index))
			batch->missing[batch->missing_count++] = index;
}

/* As 1-3,7%2 */
static char *list_missing(const struct batch *batch, size_t at_once)
{
	AUTO_BUF struct buf list = { 0 };

	for (size_t first = 0, last = 0; first < batch->missing_count; first = ++last) {
		while (last + 1 < batch->missing_count && batch->missing[last + 1] == batch->missing[last] + 1)
			last++;
		buf_format(&list, "%s%zu", first ? "," : "", batch->missing[first]);
		if (last > first)
			buf_format(&list, "-%zu", batch->missing[last]);
	}
	if (at_once)
		buf_format(&list, "%%%zu", at_once);
	return buf_take(&list);
}

static void add_quoted(struct buf *script, const char *word)
{
	AUTO_STR char *inside = str_replace(word, "'", "'\\''");

	buf_format(script, " '%s'", inside);
}

/* The script is the asset, and then one call of its function. */
static bool write_script(const struct batch *batch, const char *dir, const struct strv *command, const char *path,
                         struct error *err)
{
	AUTO_BUF struct buf script = { 0 };
	AUTO_STR char *here = path_absolute(".");

	buf_format(&script, "%s\nrun_shard %zu", asset_text("run/slurm-job.sh"), batch->count);
	add_quoted(&script, here);
	add_quoted(&script, dir);
	STRV_EACH(word, command)
		add_quoted(&script, word);
	buf_add_char(&script, '\n');
	return file_replace(path, buf_str(&script), err);
}

bool batch_submit(struct batch *batch, const struct strv *command, size_t at_once, const struct strv *options,
                  struct error *err)
{
	AUTO_STR char *dir = path_absolute(batch->dir);
	AUTO_STR char *script = path_join(dir, SCRIPT_FILE);
	AUTO_STR char *job_file = path_join(dir, JOB_FILE);
	AUTO_STR char *indexes = list_missing(batch, at_once);
	struct array_request request = { json_str(batch->rig->experiment, "name"), script, indexes, dir, options };

	for (size_t i = 0; i < batch->missing_count; i++) {
		AUTO_STR char *status = shard_path(batch, batch->missing[i], ".exit");

		unlink(status);
	}
	if (!write_script(batch, dir, command, script, err) || !(batch->job = slurm_submit(&request, err)))
		return false;
	if (file_replace(job_file, batch->job, err))
		return true;
	return slurm_cancel(batch->job, err) && fail(err, "job %s is cancelled", batch->job);
}

void batch_forget_job(struct batch *batch)
{
	AUTO_STR char *path = path_join(batch->dir, JOB_FILE);

	unlink(path);
	drop_str(&batch->job);
}

int batch_shard_status(const struct batch *batch, size_t index)
{
	AUTO_STR char *path = shard_path(batch, index, ".exit");
	AUTO_STR char *status = read_word(path);

	return status ? (int)strtol(status, NULL, 10) : -1;
}

char *batch_shard_log(const struct batch *batch, size_t index)
{
	return shard_path(batch, index, ".log");
}

void batch_close(struct batch *batch)
{
	drop_fd(&batch->lock);
	drop_str(&batch->dir);
	drop_str(&batch->job);
	free(batch->missing);
	batch->missing = NULL;
}
