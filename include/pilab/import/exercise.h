#ifndef PILAB_IMPORT_EXERCISE_H
#define PILAB_IMPORT_EXERCISE_H

/* One exercise in Exercism's layout. */

#include "pilab/format/json.h"
#include "pilab/import/language.h"

struct exercise {
	const struct language *language;
	char *dir;
	cJSON *config;
	char *instructions;
	struct strv files;             /* those that make up the task */
	struct strv editable, tests;   /* paths; patterns */
	struct strv examples, targets; /* the reference solution's files, and where each belongs; in step */
};

#define AUTO_EXERCISE AUTO(exercise_free)

/* Fails with the reason why it cannot become a task. */
MUST_USE bool exercise_read(struct exercise *exercise, const struct language *language, const char *dir,
                            struct error *err);
/* Writes the task folder `dir`. `dockerfile` is as task.yaml is to name it, or NULL. */
MUST_USE bool exercise_write(const struct exercise *exercise, const char *dir, const char *dockerfile, bool hide_tests,
                             struct error *err);
void exercise_free(struct exercise *exercise);

#endif
