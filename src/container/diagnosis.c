#include "pilab/container/diagnosis.h"

#include <string.h>

#include "pilab/container/arguments.h"

#define NO_INIT "the engine has no init program for its containers; install it (on Debian: apt install tini)"
#define UNSEEN "the engine cannot see this machine's folders; use a local engine, or share the run's folder with it"
#define UNREADABLE                                                                                                     \
	"a container may not read its mounts, as under SELinux; label the run's folder and pilab's cache with "        \
	"'chcon -R -t container_file_t DIR'"

/* A line must hold both parts, in any case. */
static const struct {
	const char *part, *other_part, *diagnosis;
} faults[] = {
	{ "docker-init", "operation not permitted",
	  "Docker from Ubuntu's snap cannot start a container with no-new-privileges, because AppArmor forbids it; "
	  "replace the snap with the package docker.io or docker-ce" },
	{ "docker-init", "not found", NO_INIT },
	{ "docker-init", "no such file", NO_INIT },
	{ "mounts denied", "",
	  "Docker Desktop does not share the run's folder or pilab's cache; add it under Settings, Resources, File sharing" },
	{ "bind source path does not exist", "", UNSEEN },
	{ "'" CONTAINER_RUNTIME "/", "permission denied", UNREADABLE },
	{ " " CONTAINER_RUNTIME "/", "permission denied", UNREADABLE },
	/* Node says the same of a file that is missing and of one that it may not look for. */
	{ "Cannot find module '" CONTAINER_RUNTIME "/", "", UNSEEN "; or else " UNREADABLE },
	{ "client version", "API version",
	  "the client and the engine are too far apart in age; upgrade the older one, and unset DOCKER_API_VERSION" },
};

const char *diagnosis_of(const char *line)
{
	for (size_t i = 0; i < COUNT(faults); i++)
		if (strcasestr(line, faults[i].part) && strcasestr(line, faults[i].other_part))
			return faults[i].diagnosis;
	return NULL;
}
