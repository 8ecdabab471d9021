#ifndef PILAB_SPEC_MODEL_H
#define PILAB_SPEC_MODEL_H

#include "pilab/spec/schema.h"

extern const char *const thinking_levels[];

/*
 * A model is JSON with the keys of the file, a `label`, and `at`. It has a `script`; or a `provider` of Pi's catalogue
 * and its `model` id there; or a `base_url`, an `api` and a `model`.
 */
field_reader read_model;
field_reader read_variable_name;

#endif
