#ifndef PILAB_GATEWAY_LISTENER_H
#define PILAB_GATEWAY_LISTENER_H

/*
 * Where one of the gateway's HTTP servers listens, for connections from this process. That is a Unix socket in a
 * private folder, if the C library allows: libevent 2.1 calls getnameinfo on each peer and exits if that fails, and
 * musl's takes no Unix address. Otherwise it is a loopback port, which other users can reach, and so each request's
 * peer is checked.
 */

#include <event2/http.h>
#include <sys/socket.h>

#include "pilab/base/error.h"

struct listener {
	struct sockaddr_storage address;
	socklen_t size; /* of the address; 0 unless it listens */
	int highest_client;
};

/* `server` owns the socket. */
MUST_USE bool listener_open(struct listener *listener, struct evhttp *server, const char *path, struct error *err);
/* A socket that does not block and is the caller's to close, or -1. */
int listener_connect(struct listener *listener);
/* Whether the request may be served. If not, it has been answered. */
bool listener_admit(const struct listener *listener, struct evhttp_request *request);
/* Call it after freeing the server. Safe on one that was never opened. */
void listener_close(struct listener *listener);

#endif
