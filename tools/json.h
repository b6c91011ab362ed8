/* Writing JSON. */
#ifndef FJRUN_JSON_H
#define FJRUN_JSON_H

#include "tools/util.h"

#include <stdio.h>

/* Any bytes, as a string: those that are not UTF-8 become U+FFFD. NULL becomes null. */
void json_text(FILE *out, struct text text);
void json_string(FILE *out, const char *string);

#endif
