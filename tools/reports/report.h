/* The half of the library that turns a process's figures into its reports. */
#ifndef REPORTS_REPORT_H
#define REPORTS_REPORT_H

#include "tools/reports/figures.h"

/* One place in the program, summed over the tracks. */
struct site {
    enum site_kind kind;
    const char *file; /* or NULL */
    uint64_t address;
    char *function, *source; /* either may be NULL; a source is "file:line" */
    uint64_t time[USES], count, longest, span, wall, thread_time;
};

struct summary {
    const struct figures *figures;
    uint64_t ended;
    bool has_exited; /* normally */
    struct site **sites;
    size_t site_count;
};

/* Writes every report that FIGURES asks for, as at the time ENDED. */
void report(struct figures *figures, uint64_t ended, bool has_exited);

/* Sets `function` and `source` of each site. Those of one file lie together. */
void name_sites(struct site **sites, size_t count);

/* Each writes text, or else members of a JSON object that is open and not empty. */
void print_stats(FILE *out, const struct summary *summary);
void print_profile(FILE *out, const struct summary *summary);

/* Writes the rest of a JSON object whose "otherData" is open. Returns the number of events. */
uint64_t write_trace(FILE *file, const struct summary *summary);

/* Says what the trace dropped, in words that need no escaping. To be freed. NULL if nothing. */
char *trace_losses(const struct figures *figures);

/* What they share. */

struct words {
    char are[32];
};

struct words duration(double ns);
void print_heading(FILE *out, const struct summary *summary, const char *title);
void print_name(FILE *out, const char *name);

/* As members of a JSON object that is open and not empty. */
void print_identity(FILE *out, const struct figures *figures);

static inline double ratio(double a, double b)
{
    return b > 0 ? a / b : 0;
}

#endif
