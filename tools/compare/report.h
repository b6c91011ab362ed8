/* A comparison's results on standard output: one trial for each of the options' team sizes. */
#ifndef FJRUN_REPORT_H
#define FJRUN_REPORT_H

#include "tools/compare/results.h"

#include <stdio.h>

void print_table(const struct options *options, const struct trial *trials);
void print_json(const struct options *options, const struct trial *trials);

/* The last lines of a run's standard error, if there are any. */
void print_errors(FILE *stream, struct text errors);

#endif
