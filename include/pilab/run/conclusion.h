#ifndef PILAB_RUN_CONCLUSION_H
#define PILAB_RUN_CONCLUSION_H

/* Whether an agent had its fair chance. Decided from the gateway's record and the engine, never from its output. */

#include "pilab/run/session.h"

struct conclusion {
	const char *ended;  /* as result.json has it */
	const char *reason; /* of an ERROR; NULL if the work is to be verified */
	char *detail;       /* of an ERROR */
	bool may_pass;      /* a fresh attempt could go better */
};

#define AUTO_CONCLUSION AUTO(conclusion_free)

/* Before session_close. */
struct conclusion conclusion_of(const struct session *session);
/* Makes it an ERROR. */
PRINTF(4, 5)
void conclusion_fail(struct conclusion *conclusion, const char *reason, bool may_pass, const char *fmt, ...);
void conclusion_free(struct conclusion *conclusion);

#endif
