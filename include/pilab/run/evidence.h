#ifndef PILAB_RUN_EVIDENCE_H
#define PILAB_RUN_EVIDENCE_H

/* What a verifier's reports say, and the verdict that follows. */

#include "pilab/store/result.h"
#include "pilab/workspace/objects.h"

/* A test is known as "FILE<tab>GROUP > NAME". Each list is sorted. */
struct evidence {
	struct strv passed, failed;
	struct strv hollow;   /* passed, but only as a test file that ended before any of its tests ran */
	struct strv nameless; /* failed as a whole file, which a right answer makes vanish */
	bool has_names;       /* some test is more than a script's exit code */
	size_t reports;
	char *unreadable; /* why one of them could not be read */
	/* How the command ended. */
	int exit;
	bool timed_out, out_of_memory, out_of_disk;
	bool was_hindered; /* by a pause, or by a lack of processors */
	char *last_line;
};

#define AUTO_EVIDENCE AUTO(evidence_free)

/* Reads the reports in `dir`, which untrusted code wrote. `tree` was mounted at `workdir`, and may be NULL. */
void evidence_read(struct evidence *evidence, const char *dir, const git_tree *tree, const char *workdir);
/* Sets `verdict`, `reason`, `detail` and `tests`. `known` is {tests, report}, or NULL if nothing is known. */
void evidence_decide(const struct evidence *evidence, const cJSON *known, cJSON *result);
/* What later runs must show. With `failures_count`, as for the untouched fixture, failed tests belong too. */
cJSON *evidence_known(const struct evidence *evidence, bool failures_count);
void evidence_free(struct evidence *evidence);

#endif
