#include "pilab/run/session.h"

#include <signal.h>
#include <stdlib.h>

#include "pilab/base/clock.h"
#include "pilab/base/loop.h"
#include "pilab/base/str.h"

#define TICK 0.25

static double own_time(struct session *session)
{
	return awake_now(&session->clock) - session->began - gateway_waited(&session->gateway);
}

static void stop(struct session *session, enum stop why)
{
	if (session->stop)
		return;
	session->stop = why;
	if (session->was_prompted) {
		session->seconds = fmax(0, own_time(session));
		session->waited = gateway_waited(&session->gateway) + session->clock.paused;
	}
	session->silence = gateway_silence(&session->gateway);
	event_base_loopbreak(session->base);
}

static struct link *link_of(const struct session *session)
{
	return session->placement.job->link;
}

static struct side *agents_side(struct session *session)
{
	return session->placement.host_launch ? &session->host : &session->container;
}

static bool permit(void *context, char **key)
{
	struct session *session = context;
	cJSON *question = link_message("permit");

	json_set_bool(question, "heard", session->gateway.account.heard);
	awake_now(&session->clock);
	link_send(link_of(session), question);

	AUTO_JSON cJSON *answer = link_wait(link_of(session));

	awake_resume(&session->clock);
	if (!answer)
		stop(session, STOP_CANCELLED);
	*key = str_copy(json_str(answer, "key"));
	return answer && !json_true(answer, "refused");
}

static void spent(void *session, double dollars)
{
	cJSON *message = link_message("spent");

	json_set_num(message, "usd", dollars);
	link_send(link_of(session), message);
}

static void halt(void *session)
{
	stop(session, STOP_HALTED);
}

static int connect_door(void *context, enum door door)
{
	struct side *side = context;
	struct session *session = side->session;

	if (door == DOOR_PROXY)
		return session->egress ? egress_connect(session->egress) : -1;
	return gateway_connect(&session->gateway,
	                       door == DOOR_AGENT && side == agents_side(session) && session->was_prompted);
}

static void on_probe(struct session *session, const struct frame *frame)
{
	cJSON *message = link_message("boundary");

	json_set(message, "probe", json_parse(frame->data, frame->size));
	link_send(link_of(session), message);
	if (session->only_probes)
		stop(session, STOP_PROBED);
}

static void on_ready(struct side *side)
{
	struct session *session = side->session;

	side->is_ready = true;
	if (session->has_asked || (session->container.tunnel && !session->container.is_ready) ||
	    (session->host.tunnel && !session->host.is_ready))
		return;
	session->has_asked = true;
	link_ask(link_of(session), session->placement.role);
}

static void on_frame(void *context, const struct frame *frame)
{
	struct side *side = context;
	struct session *session = side->session;

	session->transcript.exchange = session->gateway.tries;
	if (frame->type == FRAME_READY) {
		on_ready(side);
	} else if (frame->type == FRAME_PROBE && !side->is_ready) {
		on_probe(session, frame);
	} else if (side != agents_side(session) || session->stop) {
		return;
	} else if (frame->type == FRAME_STDOUT) {
		transcript_stdout(&session->transcript, frame->data, frame->size);
	} else if (frame->type == FRAME_STDERR) {
		transcript_stderr(&session->transcript, frame->data, frame->size);
	} else if (frame->type == FRAME_EXIT) {
		session->exit_status = (int)(frame_number(frame) & 0xFF);
		stop(session, STOP_EXITED);
	}
}

static void on_ended(void *context)
{
	struct side *side = context;

	side->was_lost = !side->session->stop;
	stop(side->session, STOP_LOST);
}

static void deliver_prompt(struct session *session)
{
	AUTO_STR char *prompt =
	        agent_of(session->placement.condition)->prompt(session->prompt, session->placement.condition);

	session->was_prompted = true;
	session->started = clock_stamp();
	session->clock = (struct awake_clock){ 0 };
	session->began = awake_now(&session->clock);
	tunnel_send_text(agents_side(session)->tunnel, FRAME_PROMPT, prompt);
}

static void on_supervisor(evutil_socket_t fd, short events, void *context)
{
	struct session *session = context;
	bool cancelled = link_is_cancelled(link_of(session));
	AUTO_JSON cJSON *turn = link_take(link_of(session));

	(void)fd;
	(void)events;
	if (cancelled)
		stop(session, STOP_CANCELLED);
	else if (turn && !session->was_prompted)
		deliver_prompt(session);
}

static double time_left(struct session *session)
{
	return json_num(session->placement.job->cell, "settings.timeout") - own_time(session);
}

static void on_tick(evutil_socket_t fd, short events, void *context)
{
	struct session *session = context;

	on_supervisor(fd, events, session);
	loop_schedule(session->tick, session->was_prompted ? fmin(time_left(session), TICK) : TICK);
	if (session->stop || !session->was_prompted) {
		if (!session->has_asked && awake_now(&session->clock) - session->began > GUEST_LONGEST_START)
			stop(session, STOP_NO_START);
	} else if (time_left(session) <= 0) {
		stop(session, STOP_TIMEOUT);
	} else if (disk_watch_is_over(&session->disk)) {
		stop(session, STOP_DISK);
	} else if (!job_check_disk(session->placement.job, &session->trouble)) {
		stop(session, STOP_BROKEN);
	}
}

static bool open_gateway(struct session *session, struct error *err)
{
	const struct placement *placement = &session->placement;
	const struct job *job = placement->job;
	AUTO_STR char *sockets = str_format("%s/%zu", job->lease, json_size(job->json, "serial"));

	if (session->replay_of)
		session->upstream = upstream_replayed(session->base, session->replay_of);
	else if (json_get(placement->model, "script"))
		session->upstream = upstream_scripted(session->base, session->steps);
	else
		session->upstream = upstream_live(session->base);
	if (json_count(json_get(placement->condition, "allow_hosts")))
		session->egress =
		        egress_new(session->base, json_get(placement->condition, "allow_hosts"), &session->traffic);

	bool sends_settings = agent_of(placement->condition) == &agent_pi && server_of(placement->model).is_fitted;
	const char *thinking = json_str_or(placement->condition, "thinking", json_str(placement->model, "thinking"));
	struct gateway_setup setup = {
		.base = session->base,
		.clock = &session->clock,
		.model = placement->model,
		.settings = json_get(job->cell, "settings"),
		.upstream = session->upstream,
		.traffic = &session->traffic,
		.socket_prefix = sockets,
		.takes_loopback = agent_of(placement->condition)->takes_base_url,
		.retries = json_size(job->json, "retries"),
		.is_replay = session->replay_of != NULL,
		.was_heard = placement->model == job->model && json_true(job->json, "was_heard"),
		.forbids_thinking = sends_settings && str_equal(thinking, "off"),
		.max_tokens = sends_settings ? json_size(placement->model, "max_tokens") : 0,
		.hooks = { permit, spent, halt, session },
	};

	return gateway_open(&session->gateway, &setup, err);
}

static void launch(struct session *session, struct side *side, cJSON *launch, bool probes)
{
	json_set_bool(launch, "probe", probes);

	AUTO_STR char *text = json_print(launch);

	side->session = session;
	side->tunnel = tunnel_new(session->base, &side->guest,
	                          (struct tunnel_hooks){ connect_door, on_frame, on_ended, side });
	tunnel_send_text(side->tunnel, FRAME_LAUNCH, text);
}

static bool start(struct session *session, struct error *err)
{
	struct placement *placement = &session->placement;

	if (!transcript_open(&session->transcript, session->dir, agent_of(placement->condition)->read_line, err) ||
	    !traffic_open(&session->traffic, session->dir, err) || !placement_prepare(placement, err) ||
	    !open_gateway(session, err))
		return false;
	if (placement->container_launch) {
		if (!guest_start(&session->container.guest, &placement->container, err))
			return false;
		launch(session, &session->container, placement->container_launch, session->wants_probe);
	}
	if (placement->host_launch) {
		if (!placement_start_on_host(placement, &session->host.guest, err))
			return false;
		launch(session, &session->host, placement->host_launch,
		       session->wants_probe && !placement->container_launch);
	}
	disk_watch_start(&session->disk, placement->home, json_num(placement->job->cell, "settings.limits.disk"));
	session->began = awake_now(&session->clock);
	event_add(session->from_supervisor, NULL);
	loop_schedule(session->tick, TICK);
	return true;
}

/* Sent before the container is gone, so that the next trial starts, or its model is stopped, at once. */
static void leave(struct session *session)
{
	const struct gateway_account *account = &session->gateway.account;
	cJSON *message = link_message("leave");

	json_set_bool(message, "heard", account->heard);
	if (account->fault == FAULT_LASTING || (account->fault == FAULT_UNREACHABLE && account->halt == HALT_FAULT))
		json_set_str(message, account->fault == FAULT_LASTING ? "lasting" : "unreachable", account->fault_text);
	link_send(link_of(session), message);
}

static void wind_down(struct session *session)
{
	gateway_stop(&session->gateway);
	leave(session);
	egress_free(session->egress);
	tunnel_free(session->container.tunnel);
	tunnel_free(session->host.tunnel);
	event_free(session->tick);
	event_free(session->from_supervisor);
	if (session->upstream)
		session->upstream->free(session->upstream);
	/* Only this closes the connections that were freed above. */
	event_base_free(session->base);
	/* The container first: stopping the host's side kills every child of this process that is left. */
	if (!guest_stop(&session->container.guest) && !session->trouble.message)
		fail(&session->trouble, "the engine did not remove the agent's container: %s",
		     session->container.guest.refusal.message);
	guest_stop(&session->host.guest);
	if (session->stop != STOP_EXITED)
		session->exit_status = session->stop == STOP_TIMEOUT ? 124
		                       : session->stop == STOP_LOST  ? agents_side(session)->guest.status
		                                                     : 128 + SIGKILL;
}

void session_run(struct session *session)
{
	session->base = event_base_new();
	if (!session->base)
		abort();
	session->tick = evtimer_new(session->base, on_tick, session);
	session->from_supervisor =
	        event_new(session->base, link_of(session)->fd, EV_READ | EV_PERSIST, on_supervisor, session);
	if (start(session, &session->trouble))
		event_base_dispatch(session->base);
	else
		session->stop = link_is_cancelled(link_of(session)) ? STOP_CANCELLED : STOP_BROKEN;
	wind_down(session);
}

bool session_close(struct session *session, struct error *err)
{
	const struct agent *agent = agent_of(session->placement.condition);
	bool ok = transcript_close(&session->transcript, err);

	ok &= traffic_close(&session->traffic, ok ? err : NULL);
	return ok &&
	       (!agent->keep || !session->placement.state || agent->keep(session->placement.state, session->dir, err));
}

void session_free(struct session *session)
{
	transcript_close(&session->transcript, NULL);
	traffic_close(&session->traffic, NULL);
	gateway_free(&session->gateway);
	guest_free(&session->container.guest);
	guest_free(&session->host.guest);
	placement_free(&session->placement);
	error_clear(&session->trouble);
	drop_str(&session->started);
}
