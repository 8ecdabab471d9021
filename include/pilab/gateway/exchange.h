#ifndef PILAB_GATEWAY_EXCHANGE_H
#define PILAB_GATEWAY_EXCHANGE_H

/* One permitted request of the agent, through all its tries. For gateway.c. */

#include <event2/http.h>

#include "pilab/gateway/gateway.h"

void exchange_begin(struct gateway *gateway, struct evhttp_request *request, const struct incoming *asked);
/* Cancels it upstream, records what it had cost, and drops the agent's connection. */
void exchange_abandon(struct exchange *exchange);
void exchange_reply_error(struct evhttp_request *request, int status, const char *message);

#endif
