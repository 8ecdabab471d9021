#include "pilab/base/loop.h"

void loop_schedule(struct event *timer, double seconds)
{
	long long microseconds = seconds > 0 ? (long long)(seconds * 1e6) : 0;

	evtimer_add(timer,
	            &((struct timeval){ (time_t)(microseconds / 1000000), (suseconds_t)(microseconds % 1000000) }));
}
