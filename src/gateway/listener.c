#include "pilab/gateway/listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

static bool libc_names_unix_peers(void)
{
	struct sockaddr_un peer = { .sun_family = AF_UNIX };
	char host[NI_MAXHOST], port[NI_MAXSERV];

	return getnameinfo((struct sockaddr *)&peer, sizeof(peer), host, sizeof(host), port, sizeof(port),
	                   NI_NUMERICHOST | NI_NUMERICSERV) == 0;
}

static bool choose_address(struct listener *listener, const char *path)
{
	struct sockaddr_un file = { .sun_family = AF_UNIX };
	struct sockaddr_in port = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };

	if (!libc_names_unix_peers()) {
		memcpy(&listener->address, &port, listener->size = sizeof(port));
		return true;
	}
	if (strlen(path) >= sizeof(file.sun_path)) {
		errno = ENAMETOOLONG;
		return false;
	}
	memcpy(file.sun_path, path, strlen(path));
	memcpy(&listener->address, &file, listener->size = sizeof(file));
	return true;
}

static int new_socket(const struct listener *listener)
{
	AUTO_FD int fd = socket(listener->address.ss_family, SOCK_STREAM, 0);
	int on = 1;

	if (fd < 0 || evutil_make_socket_closeonexec(fd) < 0 || evutil_make_socket_nonblocking(fd) < 0)
		return -1;
	/* Or a streamed answer would wait for acknowledgements. Accepted sockets inherit it. */
	if (listener->address.ss_family == AF_INET && setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)) < 0)
		return -1;
	return take_fd(&fd);
}

bool listener_open(struct listener *listener, struct evhttp *server, const char *path, struct error *err)
{
	struct sockaddr *address = (struct sockaddr *)&listener->address;
	AUTO_FD int fd = choose_address(listener, path) ? new_socket(listener) : -1;

	if (fd < 0 || bind(fd, address, listener->size) < 0 || listen(fd, 64) < 0 ||
	    (address->sa_family == AF_INET && getsockname(fd, address, &listener->size) < 0) ||
	    evhttp_accept_socket(server, fd) < 0)
		return fail_os(err, errno, "listen on", address->sa_family == AF_INET ? "127.0.0.1" : path);
	take_fd(&fd);
	return true;
}

int listener_connect(struct listener *listener)
{
	AUTO_FD int fd = listener->size ? new_socket(listener) : -1;

	if (fd < 0 || (connect(fd, (struct sockaddr *)&listener->address, listener->size) < 0 && errno != EINPROGRESS))
		return -1;
	if (fd > listener->highest_client)
		listener->highest_client = fd;
	return take_fd(&fd);
}

static bool is_address(const struct sockaddr_in *found, const void *expected)
{
	struct sockaddr_in other;

	memcpy(&other, expected, sizeof(other));
	return found->sin_family == AF_INET && found->sin_port == other.sin_port &&
	       found->sin_addr.s_addr == other.sin_addr.s_addr;
}

/* No two connections have the same two ends, so a socket of ours that has them is the one. */
static bool is_own_connection(const struct listener *listener, const struct sockaddr *peer)
{
	for (int fd = 0; peer && fd <= listener->highest_client; fd++) {
		struct sockaddr_in near = { 0 }, far = { 0 };

		if (getsockname(fd, (struct sockaddr *)&near, &(socklen_t){ sizeof(near) }) == 0 &&
		    is_address(&near, peer) &&
		    getpeername(fd, (struct sockaddr *)&far, &(socklen_t){ sizeof(far) }) == 0 &&
		    is_address(&far, &listener->address))
			return true;
	}
	return false;
}

bool listener_admit(const struct listener *listener, struct evhttp_request *request)
{
	if (listener->address.ss_family == AF_UNIX ||
	    is_own_connection(listener, evhttp_connection_get_addr(evhttp_request_get_connection(request))))
		return true;
	evhttp_send_error(request, 403, NULL);
	return false;
}

void listener_close(struct listener *listener)
{
	if (listener->address.ss_family == AF_UNIX)
		unlink(((struct sockaddr_un *)&listener->address)->sun_path);
	*listener = (struct listener){ 0 };
}
