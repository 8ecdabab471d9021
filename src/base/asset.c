#include "pilab/base/asset.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "pilab/base/dir.h"
#include "pilab/base/file.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"

const char *asset_text(const char *name)
{
	for (const struct asset *asset = assets; asset->name; asset++)
		if (str_equal(asset->name, name))
			return asset->data;
	abort();
}

static bool export_one(const struct asset *asset, const char *path, struct error *err)
{
	AUTO_STR char *parent = path_parent(path);
	mode_t mask = umask(022);
	bool ok = dir_create(parent, err) && file_write(path, asset->data, asset->size, err);

	umask(mask);
	return ok && (!asset->executable || chmod(path, 0755) == 0 || fail_os(err, errno, "set the mode of", path));
}

bool assets_export(const char *prefix, const char *dir, struct error *err)
{
	for (const struct asset *asset = assets; asset->name; asset++) {
		if (!str_starts(asset->name, prefix))
			continue;

		AUTO_STR char *path = path_join(dir, asset->name + strlen(prefix));

		if (!export_one(asset, path, err))
			return false;
	}
	return true;
}
