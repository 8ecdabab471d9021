#include "pilab/run/link.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "pilab/base/file.h"
#include "pilab/base/interrupt.h"

cJSON *link_message(const char *type)
{
	cJSON *message = cJSON_CreateObject();

	json_set_str(message, "type", type);
	return message;
}

void link_send(struct link *link, cJSON *message)
{
	AUTO_STR char *text = json_print(message);
	size_t size = strlen(text);

	cJSON_Delete(message);
	text[size] = '\n';
	/* If the other side is gone, the next read says so. */
	if (!fd_write(link->fd, text, size + 1))
		return;
}

void link_read(struct link *link)
{
	char chunk[64 * KIB];
	ssize_t got = read(link->fd, chunk, sizeof(chunk));

	if (got > 0)
		buf_add(&link->inbox, chunk, (size_t)got);
	else if (got == 0 || errno != EINTR)
		link->closed = true;
}

cJSON *link_take(struct link *link)
{
	const char *end = strchr(buf_str(&link->inbox), '\n');

	if (!end)
		return NULL;

	size_t size = (size_t)(end - link->inbox.data);
	cJSON *message = json_parse(link->inbox.data, size);

	buf_consume(&link->inbox, size + 1);
	return message ? message : cJSON_CreateObject();
}

static void read_within(struct link *link, int milliseconds)
{
	if (!link->closed && poll(&(struct pollfd){ link->fd, POLLIN, 0 }, 1, milliseconds) > 0)
		link_read(link);
}

cJSON *link_wait(struct link *link)
{
	cJSON *message;

	while (!(message = link_take(link)) && !link->closed && !interrupt_signal())
		read_within(link, 200);
	return message;
}

bool link_is_cancelled(struct link *link)
{
	read_within(link, 0);
	return link->closed || interrupt_signal();
}

void link_ask(struct link *link, const char *slot)
{
	cJSON *message = link_message("ask");

	json_set_str(message, "slot", slot);
	link_send(link, message);
}
