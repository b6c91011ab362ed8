/* fjrun --compare: one program, timed and checked on each runtime. */
#ifndef FJRUN_COMPARE_H
#define FJRUN_COMPARE_H

#include "tools/options.h"
#include "tools/program.h"

/* Returns fjrun's exit status. */
int compare(const struct options *options, enum fit fit);

#endif
