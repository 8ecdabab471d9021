#include "pilab/base/error.h"

#include <stdlib.h>
#include <string.h>

#include "pilab/base/str.h"

void error_add(struct error *err, const char *fmt, ...)
{
	va_list args;

	if (!err)
		return;
	va_start(args, fmt);
	AUTO_STR char *context = str_vformat(fmt, args);
	va_end(args);

	AUTO_STR char *cause = err->message;
	err->message = cause ? str_format("%s: %s", context, cause) : take_str(&context);
}

void error_add_os(struct error *err, int errnum, const char *verb, const char *object)
{
	if (err)
		err->errnum = errnum;
	error_add(err, "cannot %s '%s': %s", verb, object, strerror(errnum));
}

void error_clear(struct error *err)
{
	free(err->message);
	*err = (struct error){ 0 };
}
