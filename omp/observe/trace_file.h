/* Which file a process writes its trace to. */
#ifndef FJOMP_OBSERVE_TRACE_FILE_H
#define FJOMP_OBSERVE_TRACE_FILE_H

#include <stdio.h>

/* Once. SETTING is the value of FJ_TRACE. */
void fjomp_trace_file_choose(const char *setting);

/* Takes the file for this process, unless another of the same run has it. */
void fjomp_trace_file_claim(void);

/* Writes the trace, and a line about it to REPORT. */
void fjomp_trace_file_write(FILE *report);

#endif
