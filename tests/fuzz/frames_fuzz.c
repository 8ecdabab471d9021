/* The tunnel's frames: however a stream is split, the frames that are read spell its start again. */

#include "fuzz.h"
#include "pilab/format/frame.h"

static bool write_again(const struct frame *frame, void *copy)
{
	unsigned char header[FRAME_HEADER];

	REQUIRE(frame->size <= FRAME_LARGEST && !frame->data[frame->size]);
	REQUIRE(frame_number(frame) >= -1);
	frame_header(header, frame->type, frame->channel, frame->size);
	buf_add(copy, header, sizeof(header));
	buf_add(copy, frame->data, frame->size);
	return true;
}

static size_t read_in_pieces(const char *stream, size_t size, size_t stride)
{
	AUTO_BUF struct buf copy = { 0 };
	struct frame_reader reader = { 0 };
	bool ok = true;

	for (size_t at = 0; ok && at < size; at += stride)
		ok = frames_feed(&reader, stream + at, size - at < stride ? size - at : stride, write_again, &copy);
	REQUIRE(copy.size <= size && memcmp(buf_str(&copy), stream, copy.size) == 0);
	REQUIRE(!ok || copy.size + reader.pending.size == size);
	buf_free(&reader.pending);
	return copy.size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *stream = (const char *)data;

	REQUIRE(read_in_pieces(stream, size, size) == read_in_pieces(stream, size, fuzz_stride(data, size)));
	return 0;
}
