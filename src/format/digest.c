#include "pilab/format/digest.h"

#include <git2.h>
#include <stdlib.h>
#include <string.h>

#include "pilab/base/str.h"

char *digest_bytes(const void *data, size_t size)
{
	git_oid id;

	if (git_odb_hash(&id, data, size, GIT_OBJECT_BLOB) < 0)
		abort();

	char *text = mem_new(GIT_OID_HEXSZ + 1, 1);

	git_oid_fmt(text, &id);
	return text;
}

char *digest_str(const char *text)
{
	return digest_bytes(text, strlen(text));
}
