#include "pilab/workspace/diff.h"

#include <errno.h>
#include <stdio.h>

#include "pilab/base/file.h"

static int print_line(const git_diff_delta *delta, const git_diff_hunk *hunk, const git_diff_line *line, void *file)
{
	(void)hunk;
	/* For a change of mode alone libgit2 still prints "Binary files differ", which git apply refuses. */
	if (line->origin == GIT_DIFF_LINE_BINARY && git_oid_equal(&delta->old_file.id, &delta->new_file.id))
		return 0;
	if (line->origin == GIT_DIFF_LINE_CONTEXT || line->origin == GIT_DIFF_LINE_ADDITION ||
	    line->origin == GIT_DIFF_LINE_DELETION)
		fputc(line->origin, file);
	fwrite(line->content, 1, line->content_len, file);
	return 0;
}

bool diff_write(struct objects *objects, git_tree *before, git_tree *after, const char *path, struct error *err)
{
	git_diff_options options;
	git_diff *diff = NULL;
	FILE *file = fopen(path, "we");

	if (!file)
		return fail_os(err, errno, "create", path);
	git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
	options.flags = GIT_DIFF_SHOW_BINARY;
	options.id_abbrev = GIT_OID_HEXSZ;

	bool ok = git_ok(git_diff_tree_to_tree(&diff, objects->repository, before, after, &options),
	                 "compare the trees", err) &&
	          git_ok(git_diff_print(diff, GIT_DIFF_FORMAT_PATCH, print_line, file), "print the diff", err);
	bool written = !ferror(file);

	git_diff_free(diff);
	written &= fclose(file) == 0;
	return ok && (written || fail_os(err, errno, "write", path));
}
