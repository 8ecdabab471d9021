#include "pilab/container/engine.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pilab/base/interrupt.h"
#include "pilab/base/path.h"
#include "pilab/base/str.h"
#include "pilab/base/utf8.h"

const char *engine_program(void)
{
	const char *chosen = getenv("PILAB_ENGINE");

	return str_blank(chosen) ? "docker" : chosen;
}

bool engine_is_podman(void)
{
	return str_starts(path_base(engine_program()), "podman");
}

bool engine_is_rootless(void)
{
	return str_in(getenv("PILAB_ROOTLESS"), WORDS("1", "true", "yes"));
}

bool engine_only_warns(const char *line)
{
	return str_starts(line, "WARN") || (str_starts(line, "time=") && strstr(line, " level=warning ")) ||
	       str_starts(line, "Resource limits are not supported");
}

char *engine_complaint(const struct buf *stderr_text)
{
	AUTO_STRV struct strv lines = { 0 };

	strv_split(&lines, buf_str(stderr_text), "\r\n");
	for (size_t i = lines.count; i--;) {
		const char *line = lines.items[i];

		if (!str_blank(line) && !engine_only_warns(line) && !strstr(line, " --help'"))
			return utf8_line(line, 400);
	}
	return str_copy("it gave no reason");
}

bool engine_call(const char *const *arguments, double timeout, struct capture *result, struct error *err)
{
	AUTO_STRV struct strv argv = { 0 };

	strv_add(&argv, engine_program());
	strv_add_all(&argv, arguments);
	if (!process_run(&(struct process_call){ .argv = strv_words(&argv), .timeout = timeout }, result, err))
		return false;
	if (result->status == 0)
		return true;

	AUTO_STR char *complaint = engine_complaint(&result->err);

	return fail(err, "%s", complaint);
}

bool engine_check_rootless(struct error *err)
{
	AUTO_CAPTURE struct capture answer = { 0 };

	if (engine_is_podman() || (geteuid() == 0 && !engine_is_rootless()) ||
	    !engine_call(WORDS("info", "--format", "{{.SecurityOptions}}"), 30, &answer, NULL) ||
	    !strstr(buf_str(&answer.out), "name="))
		return true;
	if (!strstr(buf_str(&answer.out), "name=rootless"))
		return !engine_is_rootless() ||
		       fail(err,
		            "PILAB_ROOTLESS is set, but this engine is not rootless, so an agent would be root; unset it");
	return engine_is_rootless() ||
	       fail(err, "this Docker engine is rootless, so an agent could not write its files; set PILAB_ROOTLESS=1");
}

bool engine_check(char **version, struct error *err)
{
	AUTO_CAPTURE struct capture answer = { 0 };
	AUTO_ERROR struct error cause = { 0 };
	AUTO_STR char *program = path_find_program(engine_program());
	const char *format = engine_is_podman() ? "{{.Client.Version}}" : "{{.Server.Version}}";

	if (!program && !path_is_file(engine_program()))
		return fail(err,
		            "'%s' is not installed, or not on PATH; install Docker (on Debian: apt install docker.io)",
		            engine_program());
	if (engine_call(WORDS("version", "--format", format), 30, &answer, &cause)) {
		if (version)
			*version = str_trimmed(buf_str(&answer.out));
		return engine_check_rootless(err);
	}
	if (engine_is_podman())
		return fail(err, "Podman does not work (%s); 'podman info' may say why", cause.message);
	if (strcasestr(cause.message, "permission denied"))
		return fail(
		        err,
		        "you may not use the Docker engine (%s); join its group with 'sudo usermod -aG docker $USER' and log in again",
		        cause.message);
	return fail(
	        err,
	        "no Docker engine answers (%s); start it with 'sudo systemctl start docker' or Docker Desktop, or set DOCKER_HOST",
	        cause.message);
}
