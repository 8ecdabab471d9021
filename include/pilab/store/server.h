#ifndef PILAB_STORE_SERVER_H
#define PILAB_STORE_SERVER_H

/* What is known of a model's server. It travels as the `server` of a job's model, and is stored in `made_by`. */

#include "pilab/format/json.h"

enum server_kind {
	SERVER_OTHER,
	SERVER_OLLAMA,
	SERVER_LLAMA_CPP,
	SERVER_VLLM,
	SERVER_LM_STUDIO,
};

struct server {
	bool is_recorded; /* false in the replay of a trial whose result has no `server` */
	enum server_kind kind;
	char version[40];
	size_t context;        /* 0 if it does not tell */
	bool context_is_guess; /* the model's `context` is only the default */
	bool self_hosted;
	bool is_fitted;   /* Pi's settings are put in the words that it reads */
	bool hides_tools; /* its chat template leaves the tools out of the prompt */
};

/* NULL for SERVER_OTHER. */
const char *server_name(enum server_kind kind);
/* The server of a job's model. */
struct server server_of(const cJSON *model);
cJSON *server_to_json(const struct server *server);

#endif
