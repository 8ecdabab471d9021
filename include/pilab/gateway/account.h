#ifndef PILAB_GATEWAY_ACCOUNT_H
#define PILAB_GATEWAY_ACCOUNT_H

/* The gateway's bookkeeping: budgets, the clock, faults and warnings. For exchange.c. */

#include "pilab/gateway/gateway.h"

/* Whether a budget allows another request; `*key` is then the key for it. Otherwise the gateway is halted. */
bool account_permit(struct gateway *gateway, bool is_new_request, char **key);
void account_sent(struct gateway *gateway);
/* Ends a try that account_sent began. */
void account_ended(struct gateway *gateway, double dollars);
void account_answer(struct gateway *gateway, const struct usage *usage, double first_token_seconds,
                    size_t request_size);
/* Notes a try that failed after `seconds`. True if it may be tried again, from `gateway->not_before` on. */
bool account_fault(struct gateway *gateway, enum fault fault, const char *text, double seconds, double retry_after);
/* Takes over `owned`. Each warning is kept once. */
void account_warn(struct gateway *gateway, char *owned);
void account_halt(struct gateway *gateway, enum halt halt);

#endif
