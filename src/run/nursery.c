#include "pilab/run/nursery.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

#include "pilab/base/file.h"
#include "pilab/base/process.h"
#include "pilab/base/str.h"
#include "pilab/run/link.h"

struct child {
	struct child *next;
	pid_t pid;
	struct link link; /* kept open, to tell how it ended */
};

static bool start(struct nursery *nursery, struct error *err)
{
	AUTO_STR char *self = process_self();
	int ends[2];

	if (!process_socket_pair(ends, err))
		return false;

	AUTO_FD int ours = ends[0];
	AUTO_FD int theirs = ends[1];
	struct process process = { .argv = WORDS(self, "nursery"), .stdio = { theirs, PROCESS_NULL, STDERR_FILENO } };
	pid_t pid;

	if (!process_start(&process, &pid, err))
		return false;
	*nursery = (struct nursery){ pid, take_fd(&ours) };
	return true;
}

bool nursery_order(struct nursery *nursery, int link, struct error *err)
{
	if (nursery->pid && fd_send(nursery->fd, link))
		return true;
	nursery_close(nursery);
	return start(nursery, err) && (fd_send(nursery->fd, link) || fail_os(err, errno, "start", "a worker"));
}

void nursery_close(struct nursery *nursery)
{
	if (!nursery->pid)
		return;
	drop_fd(&nursery->fd);
	process_wait_or_kill(nursery->pid, 2);
	nursery->pid = 0;
}

static void forget(struct child **place)
{
	struct child *child = *place;

	*place = child->next;
	drop_fd(&child->link.fd);
	free(child);
}

static void reap(struct child **children)
{
	for (struct child **place = children; *place;) {
		if (!process_has_ended((*place)->pid)) {
			place = &(*place)->next;
			continue;
		}

		/* A crash may have cut its last line short. */
		AUTO_STR char *line = str_format("\n{\"type\":\"exit\",\"status\":%d}\n", process_wait((*place)->pid));

		/* The supervisor may itself be waiting for us, so the line is dropped if there is no room for it. */
		send((*place)->link.fd, line, strlen(line), MSG_DONTWAIT);
		forget(place);
	}
}

/* True in the new worker. */
static bool hatch(struct child **children, int fd)
{
	struct child *child = mem_new(1, sizeof(*child));

	*child = (struct child){ *children, fork(), { .fd = fd } };
	*children = child;
	if (child->pid == 0) {
		setpgid(0, 0);
		dup2(fd, STDIN_FILENO);
		return true;
	}
	if (child->pid < 0) {
		AUTO_STR char *error = str_format("cannot start a worker: %s", strerror(errno));
		cJSON *done = link_message("done");

		json_set_str(done, "error", error);
		link_send(&child->link, done);
		forget(children);
	}
	return false;
}

static void wake(int number)
{
	(void)number;
}

/* False if a worker's end came first. */
static bool wait_for_order(const sigset_t *unblocked)
{
	fd_set orders;

	FD_ZERO(&orders);
	FD_SET(STDIN_FILENO, &orders);
	return pselect(STDIN_FILENO + 1, &orders, NULL, NULL, NULL, unblocked) > 0 || errno != EINTR;
}

bool nursery_serve(void)
{
	struct child *children = NULL;
	sigset_t blocked, unblocked;
	bool is_worker = false;

	sigemptyset(&blocked);
	sigaddset(&blocked, SIGCHLD);
	sigprocmask(SIG_BLOCK, &blocked, &unblocked);
	sigdelset(&unblocked, SIGCHLD);
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = wake }, NULL);
	signal(SIGPIPE, SIG_IGN);
	while (!is_worker) {
		reap(&children);
		if (!wait_for_order(&unblocked))
			continue;

		int fd = fd_receive(STDIN_FILENO);

		if (fd < 0)
			break;
		is_worker = hatch(&children, fd);
	}
	while (children)
		forget(&children);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_SETMASK, &unblocked, NULL);
	return is_worker;
}
