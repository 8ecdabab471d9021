#ifndef PILAB_BASE_LOOP_H
#define PILAB_BASE_LOOP_H

#include <event2/event.h>

/* Fires the timer once, after `seconds`; at once if that is not above 0. */
void loop_schedule(struct event *timer, double seconds);

#endif
