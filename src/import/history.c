#include "pilab/import/history.h"

#include <string.h>

#include "pilab/base/str.h"

#define DEEPEN "the clone is shallow; get more history with 'git fetch --unshallow'"

static void drop_object(git_object **object)
{
	git_object_free(*object);
}

static void drop_walk(git_revwalk **walk)
{
	git_revwalk_free(*walk);
}

void drop_commit(git_commit **commit)
{
	git_commit_free(*commit);
	*commit = NULL;
}

static bool is_shallow(git_repository *repository)
{
	return git_repository_is_shallow(repository) == 1;
}

bool history_is_range(const char *revisions)
{
	return strstr(revisions, "..") != NULL;
}

git_commit *history_find(struct objects *repository, const char *revision, struct error *err)
{
	AUTO(drop_object) git_object *named = NULL;
	git_object *commit = NULL;
	int code = git_revparse_single(&named, repository->repository, revision);

	if (code == GIT_EAMBIGUOUS)
		fail(err, "'%s' could mean several commits; give more of its id", revision);
	else if (code < 0 || git_object_peel(&commit, named, GIT_OBJECT_COMMIT) < 0)
		fail(err, "the repository has no commit '%s'%s", revision,
		     is_shallow(repository->repository) ? ": " DEEPEN : "");
	return (git_commit *)commit;
}

/* Either end of a range may be left out, for HEAD. */
static bool mark(struct objects *repository, git_revwalk *walk, const char *revision,
                 int (*how)(git_revwalk *, const git_oid *), struct error *err)
{
	AUTO_COMMIT git_commit *commit = history_find(repository, *revision ? revision : "HEAD", err);

	return commit && git_ok(how(walk, git_commit_id(commit)), "read the history", err);
}

bool history_list(struct objects *repository, const char *revisions, size_t most, struct strv *ids, struct error *err)
{
	AUTO(drop_walk) git_revwalk *walk = NULL;
	const char *dots = strstr(revisions, "..");
	AUTO_STR char *from = dots ? str_copy_n(revisions, (size_t)(dots - revisions)) : NULL;
	git_oid id;
	int code = 0;

	if (dots && dots[2] == '.')
		return fail(err, "write a range with two dots, as in v1.0..main");
	if (!git_ok(git_revwalk_new(&walk, repository->repository), "read the history", err) ||
	    !mark(repository, walk, dots ? dots + 2 : revisions, git_revwalk_push, err) ||
	    (from && !mark(repository, walk, from, git_revwalk_hide, err)))
		return false;
	while (ids->count < most && (code = git_revwalk_next(&id, walk)) == 0)
		strv_add(ids, git_oid_tostr_s(&id));
	if (code == GIT_ENOTFOUND && is_shallow(repository->repository))
		return fail(err, "cannot follow '%s' back: " DEEPEN, revisions);
	if (code != GIT_ITEROVER && !git_ok(code, "read the history", err))
		return false;
	return ids->count || fail(err, "the range '%s' holds no commit; the older end comes first", revisions);
}

git_commit *history_parent(const git_commit *commit, struct error *err)
{
	git_commit *parent = NULL;
	/* The edge of a shallow clone looks like a root to some versions of libgit2, but its header still tells. */
	bool has_parent = strstr(git_commit_raw_header(commit), "\nparent ") != NULL;
	const char *id = git_oid_tostr_s(git_commit_id(commit));

	if (git_commit_parentcount(commit) > 1)
		fail(err, "it is a merge, which has no one parent; its own commits are the range %.10s^..%.10s", id,
		     id);
	else if (!has_parent)
		fail(err, "it is a root commit, so there is no parent to start from");
	else if (git_commit_parent(&parent, commit, 0) < 0)
		fail(err, "its parent is missing%s", is_shallow(git_commit_owner(commit)) ? ": " DEEPEN : "");
	return parent;
}
