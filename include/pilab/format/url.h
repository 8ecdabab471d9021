#ifndef PILAB_FORMAT_URL_H
#define PILAB_FORMAT_URL_H

#include "pilab/base/core.h"

struct url {
	char *scheme, *host; /* in lower case; an IPv6 host keeps its brackets */
	char *path;          /* at least "/" */
	char *query;         /* NULL if it has none */
	int port;            /* the scheme's own if none is written */
	bool has_user;
};

#define AUTO_URL AUTO(url_free)

/* Only http and https. */
MUST_USE bool url_parse(struct url *url, const char *text);
/* Reads HOST or HOST:PORT, as in a Host header; the port is 0 if none is written. */
MUST_USE bool url_parse_authority(struct url *url, const char *text);
bool url_is_loopback(const struct url *url);
void url_free(struct url *url);

#endif
