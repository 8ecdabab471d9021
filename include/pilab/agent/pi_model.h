#ifndef PILAB_AGENT_PI_MODEL_H
#define PILAB_AGENT_PI_MODEL_H

/* What Pi is told of a trial's model, so that its settings reach the server in the words that the server reads. */

#include "pilab/agent/agent.h"

/* The provider's name for a model that is not in Pi's catalogue. */
#define PI_CUSTOM_PROVIDER "custom"

/* NULL if neither the condition nor the model names a level. */
const char *pi_thinking(const struct agent_setup *setup);
/* The content of models.json. */
cJSON *pi_models(const struct agent_setup *setup);
/* Sets `compaction` in Pi's settings, where its defaults do not suit the model. */
void pi_fit_compaction(cJSON *settings, const cJSON *model);

#endif
