/* Which file a process's trace goes to. */
#ifndef REPORTS_TRACE_FILE_H
#define REPORTS_TRACE_FILE_H

#include "tools/reports/report.h"

/* Takes the file for that process, unless another of the same run has it. */
void trace_file_claim(const struct figures *figures);

/* Writes the trace, and a line about it on standard error. */
void trace_file_write(const struct summary *summary);

#endif
