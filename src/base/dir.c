#include "pilab/base/dir.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "pilab/base/path.h"
#include "pilab/base/str.h"

enum {
	DEEPEST = 128,
	BLOCK = 4096
};

bool dir_create(const char *path, struct error *err)
{
	if (mkdir(path, 0777) == 0)
		return true;
	if (errno == ENOENT && *path) {
		AUTO_STR char *parent = path_parent(path);

		if (!str_equal(parent, path) && !dir_create(parent, err))
			return false;
		if (mkdir(path, 0777) == 0)
			return true;
	}

	int cause = errno == EEXIST ? ENOTDIR : errno;

	return path_is_dir(path) || fail_os(err, cause, "create the folder", path);
}

int dir_open_untrusted(int dir, const char *name)
{
	struct stat info;

	if (fstatat(dir, name, &info, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(info.st_mode) &&
	    (info.st_mode & S_IRWXU) != S_IRWXU)
		fchmodat(dir, name, (info.st_mode & 0777) | S_IRWXU, AT_SYMLINK_NOFOLLOW);
	return openat(dir, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

bool dir_list_fd(int dir, struct strv *names)
{
	AUTO_FD int own = openat(dir, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *stream = own < 0 ? NULL : fdopendir(own);

	if (!stream)
		return false;
	take_fd(&own);
	for (struct dirent *entry; (entry = readdir(stream));)
		if (!str_equal(entry->d_name, ".") && !str_equal(entry->d_name, ".."))
			strv_add(names, entry->d_name);
	closedir(stream);
	strv_sort(names);
	return true;
}

bool dir_list(const char *path, struct strv *names, struct error *err)
{
	AUTO_FD int dir = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	return (dir >= 0 && dir_list_fd(dir, names)) || fail_os(err, errno, "list", path);
}

struct removal {
	int top;
	bool lifted; /* a folder too deep to enter was moved to the top, for another pass */
};

static bool remove_children(struct removal *removal, int dir, int depth)
{
	AUTO_STRV struct strv names = { 0 };
	bool ok = dir_list_fd(dir, &names);

	STRV_EACH(name, &names) {
		if (unlinkat(dir, name, 0) == 0 || errno == ENOENT)
			continue;

		AUTO_FD int child = dir_open_untrusted(dir, name);

		if (child >= 0 && depth == DEEPEST) {
			AUTO_STR char *unique = str_random(16);

			removal->lifted = true;
			ok &= renameat(dir, name, removal->top, unique) == 0;
		} else {
			ok &= child >= 0 && remove_children(removal, child, depth + 1) &&
			      unlinkat(dir, name, AT_REMOVEDIR) == 0;
		}
	}
	return ok;
}

bool dir_remove(const char *path, struct error *err)
{
	if (unlink(path) == 0 || errno == ENOENT)
		return true;

	AUTO_FD int top = dir_open_untrusted(AT_FDCWD, path);
	struct removal removal = { top, true };
	bool ok = top >= 0;

	while (ok && removal.lifted) {
		removal.lifted = false;
		ok = remove_children(&removal, top, 0);
	}
	return (ok && rmdir(path) == 0) || !path_exists(path) || fail_os(err, errno, "remove", path);
}

/* Returns false to end the walk. */
typedef bool visitor(int dir, const char *name, const struct stat *info, void *context);

static bool walk(int parent, const char *folder, int depth, visitor *visit, void *context)
{
	/* No mode is changed here: the tree may be in use. */
	AUTO_FD int dir =
	        depth > DEEPEST ? -1 : openat(parent, folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	AUTO_STRV struct strv names = { 0 };
	struct stat info;

	if (dir < 0 || !dir_list_fd(dir, &names))
		return true;
	STRV_EACH(name, &names) {
		if (fstatat(dir, name, &info, AT_SYMLINK_NOFOLLOW) < 0)
			continue;
		if (!visit(dir, name, &info, context) ||
		    (S_ISDIR(info.st_mode) && !walk(dir, name, depth + 1, visit, context)))
			return false;
	}
	return true;
}

struct usage_count {
	uint64_t bytes, enough;
};

static bool count_usage(int dir, const char *name, const struct stat *info, void *context)
{
	struct usage_count *count = context;
	uint64_t bytes = (uint64_t)info->st_blocks * 512;

	(void)dir;
	(void)name;
	count->bytes += bytes > BLOCK ? bytes : BLOCK;
	return count->bytes <= count->enough;
}

uint64_t dir_usage(const char *path, uint64_t enough)
{
	struct usage_count count = { 0, enough };

	walk(AT_FDCWD, path, 0, count_usage, &count);
	return count.bytes;
}

static bool disarm(int dir, const char *name, const struct stat *info, void *context)
{
	(void)context;
	if (S_ISREG(info->st_mode) && (info->st_mode & (S_ISUID | S_ISGID)))
		fchmodat(dir, name, info->st_mode & 0777, AT_SYMLINK_NOFOLLOW);
	return true;
}

void dir_disarm(const char *path)
{
	walk(AT_FDCWD, path, 0, disarm, NULL);
}

uint64_t dir_free_space(const char *path)
{
	struct statvfs disk;

	return statvfs(path, &disk) == 0 ? (uint64_t)disk.f_bavail * disk.f_frsize : UINT64_MAX;
}
