#ifndef PILAB_RUN_VERIFIER_H
#define PILAB_RUN_VERIFIER_H

#include "pilab/run/evidence.h"
#include "pilab/run/job.h"

/*
 * Runs the task's verify command on a fresh copy of `tree`, in a container of its own, and writes its output to
 * `log_path`. `added` are the files that the agent made. Fails only if the command had no fair run.
 */
MUST_USE bool verifier_run(struct job *job, const git_tree *tree, const struct strv *added, const char *log_path,
                           struct evidence *evidence, struct error *err);

#endif
