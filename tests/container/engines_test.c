#include "../support/unit.h"
#include "pilab/container/arguments.h"
#include "pilab/container/engine.h"

static char *command_line(const char *engine, const char *rootless)
{
	AUTO_CONTAINER struct container container = { .name = "n", .image = "i", .user = { 7, 8 } };
	AUTO_STRV struct strv argv = { 0 };
	AUTO_STRV struct strv env = { 0 };

	setenv("PILAB_ENGINE", engine, 1);
	setenv("PILAB_ROOTLESS", rootless, 1);
	strv_add(&container.command, "true");
	container_command_line(&container, &argv, &env);
	return strv_join(&argv, " ");
}

TEST(each_engine_gets_its_own_user_and_options)
{
	AUTO_STR char *docker = command_line("docker", "");
	AUTO_STR char *rootless = command_line("docker", "1");
	AUTO_STR char *podman = command_line("/usr/bin/podman", "1");

	assert_non_null(strstr(docker, "--user 7:8"));
	assert_null(strstr(docker, "--read-only-tmpfs"));
	assert_non_null(strstr(rootless, "--user 0:0"));
	assert_non_null(strstr(podman, "--user 7:8"));
	assert_non_null(strstr(podman, "--read-only-tmpfs=false --http-proxy=false"));
}

TEST(a_warning_is_never_the_complaint)
{
	AUTO_BUF struct buf said = { 0 };

	buf_add_str(&said, "Error: no space\n"
	                   "WARNING: no swap limit\n"
	                   "time=\"2026-01-01T00:00:00Z\" level=warning msg=\"not a shared mount\"\n"
	                   "Resource limits are not supported and ignored on cgroups V1 rootless systems\n");
	assert_made(engine_complaint(&said), "Error: no space");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_engine_gets_its_own_user_and_options),
		cmocka_unit_test(a_warning_is_never_the_complaint),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
