#ifndef PILAB_GATEWAY_API_H
#define PILAB_GATEWAY_API_H

/* The wire APIs that the gateway can meter. */

#include "pilab/gateway/usage.h"

/* What an answer has told so far. */
struct reading {
	struct usage usage;
	bool has_content;
	bool finished;              /* the API's sign of a whole answer came */
	bool closed;                /* and nothing more is to follow */
	char *model, *service_tier; /* as the answer names them, where they change its price */
	char *error;                /* one that came inside the answer */
};

struct api {
	const char *name;
	const char *path;       /* after the base URL; NULL where the path names the model */
	const char *key_header; /* for a client that sent none */
	/* Takes one event of a stream, or a whole answer that was not streamed. */
	void (*read)(struct reading *reading, const cJSON *event);
};

/* NULL for one that cannot pass the gateway. */
const struct api *api_find(const char *name);
/* The words of an error in any provider's layout; the caller frees them. */
char *api_error_text(const cJSON *body);

#endif
