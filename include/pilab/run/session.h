#ifndef PILAB_RUN_SESSION_H
#define PILAB_RUN_SESSION_H

/* One run of an agent on one prompt: its guests, their tunnels, the gateway and the clock. */

#include "pilab/container/tunnel.h"
#include "pilab/gateway/egress.h"
#include "pilab/gateway/gateway.h"
#include "pilab/run/disk_watch.h"
#include "pilab/run/placement.h"

/* What stopped the loop. conclusion.h says what that means for the trial. */
enum stop {
	STOP_NOT_YET,
	STOP_EXITED, /* the relay told the agent's exit status */
	STOP_LOST,   /* a guest's output ended without that */
	STOP_HALTED, /* by the gateway */
	STOP_TIMEOUT,
	STOP_DISK,     /* the agent passed its own limit */
	STOP_NO_START, /* it never became ready */
	STOP_BROKEN,   /* pilab's own side failed: see `trouble` */
	STOP_CANCELLED,
	STOP_PROBED, /* the boundary was all that was wanted */
};

/* A guest, and the tunnel to it. */
struct side {
	struct session *session;
	struct guest guest;
	struct tunnel *tunnel;
	bool is_ready, was_lost;
};

struct session {
	/* Set by the caller. */
	struct placement placement;
	const char *dir; /* for the logs and the record */
	const char *prompt;
	const cJSON *steps;    /* for a scripted model */
	const char *replay_of; /* a trial's folder, to take the answers from */
	bool wants_probe, only_probes;
	/* Set by session_run. */
	enum stop stop;
	int exit_status;
	bool was_prompted;
	double seconds, silence; /* the agent's own time; and how long its last request had gone unanswered */
	double waited;           /* for the provider's faults, and for pilab */
	char *started;           /* the time of the prompt */
	struct error trouble;
	struct side container, host;
	struct gateway gateway;
	struct transcript transcript;
	struct traffic traffic;
	/* Its own. */
	struct event_base *base;
	struct event *tick, *from_supervisor;
	struct upstream *upstream;
	struct egress *egress;
	struct disk_watch disk;
	struct awake_clock clock;
	double began; /* waiting for the guests; after the prompt, working */
	bool has_asked;
};

/* When it returns, nothing that the agent started is alive, and the work tree is the caller's to read. */
void session_run(struct session *session);
/* Closes the logs and the record. Fails if any of them could not be written. */
MUST_USE bool session_close(struct session *session, struct error *err);
void session_free(struct session *session);

#endif
