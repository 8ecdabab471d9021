#ifndef PILAB_GATEWAY_TRY_H
#define PILAB_GATEWAY_TRY_H

/* One try of a request: scrubs, meters and records its answer, and decides how it ended. For exchange.c. */

#include "pilab/gateway/diagnosis.h"
#include "pilab/gateway/gateway.h"
#include "pilab/gateway/scrub.h"

struct one_try {
	struct gateway *gateway;
	cJSON *entry; /* its line in the record */
	char *key;
	const struct incoming *asked;
	int status;
	struct strv headers;
	struct scrubber scrubber;
	struct meter meter;
	struct buf error_body;
	struct buf held; /* the end of an answer that is in doubt */
	bool is_seen;    /* the agent has had some of it */
	double began, first_token;
};

struct try_end {
	const char *outcome; /* as the record has it */
	char *error;
	bool broken; /* the agent must see a cut, not a clean end */
	bool again;  /* it is tried again, unseen by the agent */
};

#define AUTO_TRY_END AUTO(try_end_free)

/* `asked` must outlive the try. */
void try_begin(struct one_try *try, struct gateway *gateway, const struct incoming *asked, const char *key);
void try_head(struct one_try *try, int status, const struct strv *headers);
/* Both append to `safe` what the agent may see. An error, or what may be one, is held back until the end. */
void try_body(struct one_try *try, const char *data, size_t size, struct buf *safe);
struct try_end try_finish(struct one_try *try, enum ending ending, const char *why, struct buf *safe);
/* The agent left, or was stopped. */
struct try_end try_cancel(struct one_try *try);
void try_record(struct one_try *try, const struct try_end *end, bool retried);
void try_free(struct one_try *try);
void try_end_free(struct try_end *end);

#endif
