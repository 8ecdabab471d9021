#include "pilab/format/frame.h"

#include <stdlib.h>
#include <string.h>

static void put_u32(unsigned char *at, uint32_t value)
{
	for (int i = 0; i < 4; i++)
		at[i] = (unsigned char)(value >> (24 - 8 * i));
}

static uint32_t get_u32(const char *at)
{
	uint32_t value = 0;

	for (int i = 0; i < 4; i++)
		value = value << 8 | (unsigned char)at[i];
	return value;
}

void frame_header(unsigned char header[FRAME_HEADER], enum frame_type type, uint32_t channel, size_t size)
{
	header[0] = (unsigned char)type;
	put_u32(header + 1, channel);
	put_u32(header + 5, (uint32_t)size);
}

bool frames_feed(struct frame_reader *reader, const char *data, size_t size,
                 bool (*visit)(const struct frame *frame, void *context), void *context)
{
	struct buf *pending = &reader->pending;
	size_t used = 0;
	bool ok = true;

	buf_add(pending, data, size);
	while (ok && pending->size - used >= FRAME_HEADER) {
		char *start = pending->data + used;
		struct frame frame = { (enum frame_type)(unsigned char)start[0], get_u32(start + 1),
			               start + FRAME_HEADER, get_u32(start + 5) };

		if (frame.size > FRAME_LARGEST)
			return false;
		if (pending->size - used < FRAME_HEADER + frame.size)
			break;
		used += FRAME_HEADER + frame.size;

		char following = pending->data[used];

		pending->data[used] = '\0';
		ok = visit(&frame, context);
		pending->data[used] = following;
	}
	buf_consume(pending, used);
	return ok;
}

long frame_number(const struct frame *frame)
{
	bool is_number = frame->size && frame->size < 10 && strspn(frame->data, "0123456789") == frame->size;

	return is_number ? strtol(frame->data, NULL, 10) : -1;
}
