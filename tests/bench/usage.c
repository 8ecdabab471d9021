/* Preloaded by the benchmark: as each pilab process ends, appends its own CPU time and peak memory to $USAGE_LOG. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static double seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

__attribute__((destructor)) static void report(void)
{
	const char *path = getenv("USAGE_LOG");
	struct rusage own;

	if (!path || strcmp(program_invocation_short_name, "pilab") != 0 || getrusage(RUSAGE_SELF, &own) < 0)
		return;

	FILE *log = fopen(path, "ae");
	FILE *status = fopen("/proc/self/status", "re");
	char line[256];

	/* ru_maxrss would count the process that started this one. */
	while (log && status && fgets(line, sizeof(line), status))
		if (strncmp(line, "VmHWM:", 6) == 0)
			fprintf(log, "%f %ld\n", seconds(own.ru_utime) + seconds(own.ru_stime),
			        strtol(line + 6, NULL, 10));
	if (log)
		fclose(log);
	if (status)
		fclose(status);
}
