#include "pilab/store/traffic.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "pilab/base/file.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"

#define INDEX_FILE "traffic.jsonl"
#define BODIES_FILE "traffic.bin"
#define LARGEST_RESPONSE (16 * MIB)
#define LARGEST_RECORD (256 * MIB)

enum {
	MOST_NOTES = 10000
};

bool traffic_open(struct traffic *traffic, const char *dir, struct error *err)
{
	AUTO_STR char *index_path = path_join(dir, INDEX_FILE);
	AUTO_STR char *bodies_path = path_join(dir, BODIES_FILE);
	AUTO_FD int index = file_create(index_path, err);
	int bodies = index < 0 ? -1 : file_create(bodies_path, err);

	if (bodies >= 0)
		*traffic = (struct traffic){ .index = take_fd(&index), .bodies = bodies, .is_open = true };
	return bodies >= 0;
}

static void put(struct traffic *traffic, int fd, const char *data, size_t size)
{
	if (traffic->is_open && !traffic->errnum && !fd_write(fd, data, size))
		traffic->errnum = errno;
	if (fd == traffic->bodies)
		traffic->size += size;
}

void traffic_add_request(struct traffic *traffic, cJSON *entry, const char *body, size_t size)
{
	struct buf *previous = &traffic->previous_request;
	size_t shared = size < previous->size ? size : previous->size, head = 0, tail = 0;
	cJSON *request = json_set_object(entry, "request");

	while (head < shared && body[head] == previous->data[head])
		head++;
	while (head + tail < shared && body[size - 1 - tail] == previous->data[previous->size - 1 - tail])
		tail++;
	if (traffic->size > LARGEST_RECORD) {
		json_set_bool(entry, "truncated", true);
		return;
	}
	json_set_size(request, "head", head);
	json_set_size(request, "tail", tail);
	json_set_size(request, "offset", traffic->size);
	json_set_size(request, "size", size - head - tail);
	put(traffic, traffic->bodies, body + head, size - head - tail);
	buf_truncate(previous, head);
	buf_add(previous, body + head, size - head);
}

void traffic_add_response(struct traffic *traffic, cJSON *entry, const char *data, size_t size)
{
	cJSON *response =
	        json_get(entry, "response") ? json_get(entry, "response") : json_set_object(entry, "response");
	cJSON *parts = json_get(response, "parts") ? json_get(response, "parts") : json_set_array(response, "parts");
	cJSON *last = parts->child ? parts->child->prev : NULL;
	size_t total = json_size(response, "size") + size;

	json_set_size(response, "size", total);
	if (total > LARGEST_RESPONSE || traffic->size > LARGEST_RECORD) {
		json_set_bool(entry, "truncated", true);
		return;
	}
	if (last && (size_t)(last->child->valuedouble + last->child->next->valuedouble) == traffic->size)
		cJSON_SetNumberHelper(last->child->next, last->child->next->valuedouble + (double)size);
	else
		json_push(parts, cJSON_CreateDoubleArray((double[]){ (double)traffic->size, (double)size }, 2));
	put(traffic, traffic->bodies, data, size);
}

static void add_line(struct buf *text, const cJSON *entry)
{
	AUTO_STR char *line = json_print(entry);

	buf_format(text, "%s\n", line);
}

void traffic_write(struct traffic *traffic, const cJSON *entry)
{
	AUTO_BUF struct buf line = { 0 };

	add_line(&line, entry);
	put(traffic, traffic->index, line.data, line.size);
}

void traffic_note(struct traffic *traffic, const cJSON *entry)
{
	if (traffic->notes++ < MOST_NOTES)
		traffic_write(traffic, entry);
}

bool traffic_close(struct traffic *traffic, struct error *err)
{
	if (traffic->is_open) {
		drop_fd(&traffic->index);
		drop_fd(&traffic->bodies);
	}
	traffic->is_open = false;
	buf_free(&traffic->previous_request);
	return !traffic->errnum || fail_os(err, traffic->errnum, "write", INDEX_FILE);
}

static void collect(const cJSON *line, void *entries)
{
	json_push(entries, json_copy(line));
}

cJSON *traffic_read(const char *dir)
{
	AUTO_STR char *path = path_join(dir, INDEX_FILE);
	cJSON *entries = cJSON_CreateArray();

	json_read_lines(path, collect, entries);
	return entries;
}

bool traffic_replace(const char *dir, const cJSON *entries, struct error *err)
{
	AUTO_STR char *path = path_join(dir, INDEX_FILE);
	AUTO_BUF struct buf text = { 0 };

	JSON_EACH(entry, entries)
		add_line(&text, entry);
	return file_replace(path, buf_str(&text), err);
}

cJSON *traffic_read_forwarded(const char *dir)
{
	AUTO_JSON cJSON *entries = traffic_read(dir);
	cJSON *ordered = cJSON_CreateArray();

	/* Lines are written as requests end, which differs from their order only when they overlap. */
	for (;;) {
		cJSON *first = NULL;

		JSON_EACH(entry, entries)
			if (json_get(entry, "request") && (!first || json_size(entry, "n") < json_size(first, "n")))
				first = entry;
		if (!first)
			return ordered;
		json_push(ordered, cJSON_DetachItemViaPointer(entries, first));
	}
}

static bool read_part(const char *dir, double offset, double size, struct buf *out, struct error *err)
{
	AUTO_STR char *path = path_join(dir, BODIES_FILE);
	AUTO_FD int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return fail_os(err, errno, "read", path);
	if (!(offset >= 0 && offset < 0x1p40 && size >= 0 && size <= (double)LARGEST_RECORD))
		return fail(err, "the record in '%s' is damaged", dir);

	AUTO_STR char *data = mem_new((size_t)size, 1);

	if (pread(fd, data, (size_t)size, (off_t)offset) != (ssize_t)size)
		return fail(err, "'%s' is shorter than its index says", path);
	buf_add(out, data, (size_t)size);
	return true;
}

static bool is_whole(const cJSON *entry, struct error *err)
{
	return !json_true(entry, "truncated") ||
	       fail(err, "request %zu was too large to be recorded whole", json_size(entry, "n"));
}

bool traffic_next_request(const char *dir, const cJSON *entry, struct buf *body, struct error *err)
{
	AUTO_BUF struct buf previous = *body;
	size_t head = json_size(entry, "request.head"), tail = json_size(entry, "request.tail");

	*body = (struct buf){ 0 };
	if (head + tail > previous.size)
		return fail(err, "the record in '%s' is damaged", dir);
	buf_add(body, buf_str(&previous), head);
	if (!is_whole(entry, err) ||
	    !read_part(dir, json_num(entry, "request.offset"), json_num(entry, "request.size"), body, err))
		return false;
	buf_add(body, buf_str(&previous) + previous.size - tail, tail);
	return true;
}

bool traffic_response(const char *dir, const cJSON *entry, struct buf *body, struct error *err)
{
	JSON_EACH(part, json_get(entry, "response.parts"))
		if (!read_part(dir, cJSON_GetNumberValue(cJSON_GetArrayItem(part, 0)),
		               cJSON_GetNumberValue(cJSON_GetArrayItem(part, 1)), body, err))
			return false;
	return is_whole(entry, err);
}
