#include "pilab/base/core.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *mem_new(size_t count, size_t size)
{
	void *items = calloc(count ? count : 1, size);

	if (!items)
		abort();
	return items;
}

void *mem_resize(void *items, size_t count, size_t size)
{
	if (count > SIZE_MAX / size)
		abort();
	items = realloc(items, count ? count * size : 1);
	if (!items)
		abort();
	return items;
}

void *mem_grow(void *items, size_t count, size_t size)
{
	/* The capacity is the next power of two, so it needs no field of its own. */
	if ((count & (count - 1)) == 0)
		items = mem_resize(items, count ? count * 2 : 1, size);
	memset((char *)items + count * size, 0, size);
	return items;
}

void drop_str(char **text)
{
	free(take_str(text));
}

void drop_fd(int *fd)
{
	if (*fd >= 0)
		close(take_fd(fd));
}

char *take_str(char **text)
{
	char *taken = *text;

	*text = NULL;
	return taken;
}

int take_fd(int *fd)
{
	int taken = *fd;

	*fd = -1;
	return taken;
}
