#ifndef PILAB_FORMAT_DOTENV_H
#define PILAB_FORMAT_DOTENV_H

#include "pilab/format/json.h"

/* The variables of a .env file as an object. It takes `export`, quotes and comments, and expands nothing. */
cJSON *dotenv_parse(const char *text);
/* The file's one word if it holds only that, besides comments and quotes; otherwise NULL. */
char *dotenv_bare_value(const char *text);

#endif
