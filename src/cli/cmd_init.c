#include <string.h>

#include "pilab/base/asset.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/cli/command.h"
#include "pilab/cli/console.h"

static const struct {
	const char *assets, *place;
} parts[] = {
	{ "cli/starter/", "" },
	{ "fixtures/slugify/", "tasks/slugify" },
};

static void find_clashes(const char *prefix, const char *dir, struct strv *clashes)
{
	for (const struct asset *asset = assets; asset->name; asset++) {
		if (!str_starts(asset->name, prefix))
			continue;

		AUTO_STR char *path = path_join(dir, asset->name + strlen(prefix));

		if (path_exists(path))
			strv_add(clashes, path);
	}
}

static int init(const struct arguments *args)
{
	AUTO_ERROR struct error err = { 0 };
	AUTO_STRV struct strv clashes = { 0 };
	AUTO_STRV struct strv places = { 0 };
	const char *dir = args->operands.count ? args->operands.items[0] : "";

	for (size_t i = 0; i < COUNT(parts); i++) {
		strv_add_owned(&places, path_join(dir, parts[i].place));
		find_clashes(parts[i].assets, places.items[i], &clashes);
	}
	if (clashes.count) {
		AUTO_STR char *names = strv_summary(&clashes, 2);

		fail(&err, "nothing was written, because it would overwrite %s; name another folder", names);
		return console_fail(EXIT_USAGE, &err);
	}
	for (size_t i = 0; i < COUNT(parts); i++)
		if (!assets_export(parts[i].assets, places.items[i], &err))
			return console_fail(EXIT_USAGE, &err);

	AUTO_STR char *experiment = path_join(dir, "experiment.yaml");

	console_print(stdout, "Wrote %s, with one task and a scripted model. Next:\n  pilab run %s\n", experiment,
	              experiment);
	return EXIT_OK;
}

const struct command command_init = {
	.name = "init",
	.operands = "[DIR]",
	.most = 1,
	.summary = "Write a working experiment with one task and a scripted model",
	.details = "It needs no key, and no existing file is overwritten.",
	.examples = WORDS("pilab init", "pilab init my-benchmark"),
	.run = init,
};
