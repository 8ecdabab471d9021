#include <dlfcn.h>
#include <event2/event.h>
#include <netdb.h>
#include <poll.h>
#include <sys/wait.h>

#include "../support/unit.h"
#include "pilab/gateway/listener.h"

#define REQUEST "GET / HTTP/1.0\r\n\r\n"

static bool libc_is_musl;

/* Stands before the C library's, for libevent too. musl's refuses a Unix address in this way. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int getnameinfo(const struct sockaddr *address, socklen_t size, char *host, socklen_t host_size, char *port,
                socklen_t port_size, int flags)
{
	__typeof__(getnameinfo) *real;

	if (libc_is_musl && address->sa_family == AF_UNIX)
		return EAI_FAMILY;
	*(void **)&real = dlsym(RTLD_NEXT, "getnameinfo");
	return real(address, size, host, host_size, port, port_size, flags);
}

struct server {
	struct event_base *base;
	struct evhttp *http;
	struct listener listener;
};

static void serve(struct evhttp_request *request, void *listener)
{
	if (listener_admit(listener, request))
		evhttp_send_reply(request, 200, "OK", NULL);
}

static void server_open(struct server *server, bool as_musl)
{
	libc_is_musl = as_musl;
	server->base = event_base_new();
	server->http = evhttp_new(server->base);
	evhttp_set_gencb(server->http, serve, &server->listener);
	assert_true(listener_open(&server->listener, server->http, "socket", NULL));
}

static void server_close(struct server *server)
{
	evhttp_free(server->http);
	listener_close(&server->listener);
	event_base_free(server->base);
}

/* Serves until there is something to read from `fd`, and returns its start. */
static char *await_answer(struct server *server, int fd)
{
	char answer[sizeof("HTTP/1.0 200")] = { 0 };

	for (int turn = 0; turn < 3000 && poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, 10) == 0; turn++)
		event_base_loop(server->base, EVLOOP_NONBLOCK);
	assert_true(read(fd, answer, sizeof(answer) - 1) > 0);
	return str_copy(answer);
}

static char *ask(struct server *server)
{
	AUTO_FD int fd = listener_connect(&server->listener);

	assert_true(fd_write(fd, REQUEST, strlen(REQUEST)));
	return await_answer(server, fd);
}

static char *ask_from_another_process(struct server *server)
{
	int ends[2];

	assert_int_equal(pipe(ends), 0);

	AUTO_FD int relayed = ends[0];
	AUTO_FD int relay = ends[1];
	pid_t child = fork();

	if (child == 0) {
		char answer[64] = { 0 };
		int fd = socket(AF_INET, SOCK_STREAM, 0);

		if (connect(fd, (struct sockaddr *)&server->listener.address, server->listener.size) == 0 &&
		    fd_write(fd, REQUEST, strlen(REQUEST)))
			recv(fd, answer, sizeof(answer), 0);
		_exit(!fd_write(relay, answer, sizeof(answer)));
	}

	char *answer = await_answer(server, relayed);

	waitpid(child, NULL, 0);
	return answer;
}

TEST(with_glibc_it_is_a_socket_file_that_goes_at_the_end)
{
	struct server server = { 0 };

	server_open(&server, false);
	assert_true(path_exists("socket"));
	assert_made(ask(&server), "HTTP/1.0 200");
	server_close(&server);
	assert_false(path_exists("socket"));
	assert_int_equal(listener_connect(&server.listener), -1);
}

TEST(with_musl_it_serves_this_process_and_no_other)
{
	struct server server = { 0 };

	server_open(&server, true);

	AUTO_FD int idle = listener_connect(&server.listener);

	assert_true(idle >= 0);
	assert_made(ask(&server), "HTTP/1.0 200");
	assert_made(ask_from_another_process(&server), "HTTP/1.1 403");
	assert_made(ask(&server), "HTTP/1.0 200");
	server_close(&server);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		IN_SCRATCH(with_glibc_it_is_a_socket_file_that_goes_at_the_end),
		IN_SCRATCH(with_musl_it_serves_this_process_and_no_other),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
