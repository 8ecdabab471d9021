#ifndef PILAB_STORE_TRAFFIC_H
#define PILAB_STORE_TRAFFIC_H

/* traffic.jsonl and traffic.bin: the gateway's record of one attempt. docs/results.md has the fields. */

#include "pilab/format/json.h"

struct traffic {
	int index, bodies; /* descriptors */
	size_t size;       /* of traffic.bin */
	struct buf previous_request;
	size_t notes;
	int errnum; /* of the first write that failed */
	bool is_open;
};

MUST_USE bool traffic_open(struct traffic *traffic, const char *dir, struct error *err);
/* Stores what `body` does not share with the request before it, and notes where in `entry`. */
void traffic_add_request(struct traffic *traffic, cJSON *entry, const char *body, size_t size);
/* Appends to the entry's response. Past 16 MiB for one, or 256 MiB in all, it is marked as truncated. */
void traffic_add_response(struct traffic *traffic, cJSON *entry, const char *data, size_t size);
void traffic_write(struct traffic *traffic, const cJSON *entry);
/* As traffic_write, for what an agent can repeat at no cost: only the first 10,000 are kept. */
void traffic_note(struct traffic *traffic, const cJSON *entry);
/* Fails if any write did. Safe on a record that was never opened. */
bool traffic_close(struct traffic *traffic, struct error *err);

/* Every line of the record in `dir`, as an array. */
cJSON *traffic_read(const char *dir);
MUST_USE bool traffic_replace(const char *dir, const cJSON *entries, struct error *err);
/* The entries of the requests that were forwarded, in the order that they were sent. */
cJSON *traffic_read_forwarded(const char *dir);
/* Turns `body` from the previous forwarded request's into this entry's. */
MUST_USE bool traffic_next_request(const char *dir, const cJSON *entry, struct buf *body, struct error *err);
MUST_USE bool traffic_response(const char *dir, const cJSON *entry, struct buf *body, struct error *err);

#endif
