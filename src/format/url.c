#include "pilab/format/url.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

#include "pilab/base/str.h"
#include "pilab/base/strv.h"

static char *part(CURLU *parsed, CURLUPart which, unsigned flags)
{
	char *text = NULL;

	curl_url_get(parsed, which, &text, flags);

	char *copy = str_copy(text);

	curl_free(text);
	return copy;
}

static bool parse(struct url *url, const char *text, unsigned port_flags)
{
	CURLU *parsed = curl_url();
	bool ok = parsed && curl_url_set(parsed, CURLUPART_URL, text, 0) == CURLUE_OK;

	if (ok) {
		AUTO_STR char *port = part(parsed, CURLUPART_PORT, port_flags);
		AUTO_STR char *user = part(parsed, CURLUPART_USER, 0);

		*url = (struct url){
			.scheme = part(parsed, CURLUPART_SCHEME, 0),
			.host = part(parsed, CURLUPART_HOST, 0),
			.path = part(parsed, CURLUPART_PATH, 0),
			.query = part(parsed, CURLUPART_QUERY, 0),
			.port = port ? (int)strtol(port, NULL, 10) : 0,
			.has_user = user != NULL,
		};
		for (char *c = url->host; c && *c; c++)
			*c = (char)tolower((unsigned char)*c);
	}
	curl_url_cleanup(parsed);
	return ok && url->host && url->path && str_in(url->scheme, WORDS("http", "https"));
}

bool url_parse(struct url *url, const char *text)
{
	return parse(url, text, CURLU_DEFAULT_PORT);
}

bool url_parse_authority(struct url *url, const char *text)
{
	AUTO_STR char *whole = str_format("http://%s/", text);

	return *text && !strpbrk(text, "/?#@\\") && parse(url, whole, 0);
}

bool url_is_loopback(const struct url *url)
{
	unsigned char address[4];

	return str_in(url->host, WORDS("localhost", "localhost.", "[::1]", "0.0.0.0")) ||
	       str_ends(url->host, ".localhost") || (inet_pton(AF_INET, url->host, address) == 1 && address[0] == 127);
}

void url_free(struct url *url)
{
	free(url->scheme);
	free(url->host);
	free(url->path);
	free(url->query);
	*url = (struct url){ 0 };
}
