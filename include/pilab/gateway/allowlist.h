#ifndef PILAB_GATEWAY_ALLOWLIST_H
#define PILAB_GATEWAY_ALLOWLIST_H

/* The egress proxy's rules. Nothing here touches the network. */

#include <sys/socket.h>

#include "pilab/base/strv.h"

/* Whether an entry (HOST, HOST:PORT or *.DOMAIN) covers this host and port. One with no port means 80 and 443. */
bool allowlist_has_host(const struct strv *allowed, const char *host, int port);
/* Whether a name that is allowed may lead here: to a public address, or to another that is itself listed. */
bool allowlist_has_address(const struct strv *allowed, const struct sockaddr *address, int port);

#endif
