#include "pilab/gateway/allowlist.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <string.h>

#include "pilab/base/str.h"
#include "pilab/format/url.h"

struct range {
	const char *start;
	unsigned bits;
};

/* This machine, private networks, link-local addresses (cloud metadata among them), multicast and the reserved. */
static const struct range inner_v4[] = {
	{ "0.0.0.0", 8 },     { "10.0.0.0", 8 },   { "100.64.0.0", 10 },  { "127.0.0.0", 8 },   { "169.254.0.0", 16 },
	{ "172.16.0.0", 12 }, { "192.0.0.0", 24 }, { "192.168.0.0", 16 }, { "198.18.0.0", 15 }, { "224.0.0.0", 3 },
};

/* IPv6 addresses that carry an IPv4 one, and the byte where it starts. */
static const struct {
	struct range range;
	size_t at;
} carriers[] = { { { "::ffff:0:0", 96 }, 12 }, { { "64:ff9b::", 96 }, 12 }, { { "2002::", 16 }, 2 } };

static bool in_range(int family, const unsigned char *address, struct range range)
{
	unsigned char start[16] = { 0 };
	size_t whole = range.bits / 8;

	inet_pton(family, range.start, start);
	return memcmp(address, start, whole) == 0 && (address[whole] ^ start[whole]) >> (8 - range.bits % 8) == 0;
}

static bool is_public(int family, const unsigned char *address)
{
	if (family == AF_INET) {
		for (size_t i = 0; i < COUNT(inner_v4); i++)
			if (in_range(AF_INET, address, inner_v4[i]))
				return false;
		return true;
	}
	for (size_t i = 0; i < COUNT(carriers); i++)
		if (in_range(AF_INET6, address, carriers[i].range))
			return is_public(AF_INET, address + carriers[i].at);
	return in_range(AF_INET6, address, (struct range){ "2000::", 3 });
}

bool allowlist_has_host(const struct strv *allowed, const char *host, int port)
{
	AUTO_STR char *name = str_copy_n(host, strlen(host) - str_ends(host, "."));

	STRV_EACH(entry, allowed) {
		AUTO_URL struct url listed = { 0 };
		bool below = str_starts(entry, "*.");

		if (!url_parse_authority(&listed, entry + (below ? 2 : 0)) ||
		    !(listed.port ? listed.port == port : port == 80 || port == 443))
			continue;

		AUTO_STR char *suffix = str_format(".%s", listed.host);

		if (below ? str_ends(name, suffix) : str_equal(name, listed.host))
			return true;
	}
	return false;
}

bool allowlist_has_address(const struct strv *allowed, const struct sockaddr *address, int port)
{
	int family = address->sa_family;
	char text[INET6_ADDRSTRLEN];

	if (family != AF_INET && family != AF_INET6)
		return false;

	const void *bytes = family == AF_INET
	                            ? (const void *)&((const struct sockaddr_in *)(const void *)address)->sin_addr
	                            : (const void *)&((const struct sockaddr_in6 *)(const void *)address)->sin6_addr;

	if (is_public(family, bytes))
		return true;

	AUTO_STR char *literal =
	        str_format(family == AF_INET ? "%s" : "[%s]", inet_ntop(family, bytes, text, sizeof(text)));

	return allowlist_has_host(allowed, literal, port);
}
