/* The reports that are text. docs/reports.md explains their figures. */
#ifndef FJOMP_OBSERVE_SUMMARY_H
#define FJOMP_OBSERVE_SUMMARY_H

#include <stdint.h>
#include <stdio.h>

void fjomp_print_stats(FILE *out);

/* INHERITED_SPAN is what a forked process began with. */
void fjomp_print_profile(FILE *out, uint64_t inherited_span);

#endif
