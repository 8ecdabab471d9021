#ifndef PILAB_CONTAINER_DIAGNOSIS_H
#define PILAB_CONTAINER_DIAGNOSIS_H

/* Known faults of an engine's set-up, recognised by what the engine or a starting container prints. */

/* The cause and its fix, or NULL if the line shows no known fault. Such a fault lasts, so trying again is no use. */
const char *diagnosis_of(const char *line);

#endif
