#ifndef PILAB_RUN_STAGE_H
#define PILAB_RUN_STAGE_H

/* What the workers of one command share: a lease, the runtime's files, and the stored objects. */

#include "pilab/container/lease.h"
#include "pilab/format/json.h"
#include "pilab/workspace/objects.h"

struct stage {
	struct lease lease;
	char *runtime, *objects_dir;
	struct objects objects;
	struct engine_info engine; /* asked for with the first image */
};

#define AUTO_STAGE AUTO(stage_close)

/* Inside the run's folder `dir`, which the caller has locked; with NULL, in the cache, and the objects then go when it
 * closes. */
MUST_USE bool stage_open(struct stage *stage, const char *dir, struct error *err);
/* Call this before any job uses the image. It then stays on the engine until the stage closes. */
MUST_USE bool stage_use_image(struct stage *stage, const char *image_id, struct error *err);
void stage_close(struct stage *stage);
/* The start of a worker's job of this kind. */
cJSON *stage_job(const struct stage *stage, const char *kind);

#endif
