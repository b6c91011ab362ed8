/* Tells a real difference in output from one that the stock runtime shows between its own runs.
 *
 * Whatever all of those runs have in common must be in the other output too. That is the same lines
 * in the same order, except that:
 *   - a word that varies there, such as a timestamp, may be anything, and so may the timings on its
 *     line;
 *   - if their lines come in varying order, any order will do;
 *   - if their number varies, a kind of line that comes a varying number of times is not compared,
 *     unless all runs start or end with it. */
#ifndef FJRUN_OUTPUTS_H
#define FJRUN_OUTPUTS_H

#include "tools/util.h"

#include <regex.h>

/* From best to worst. */
enum likeness {
    OUTPUT_NONE, /* there was none on either */
    OUTPUT_SAME,
    OUTPUT_VARIES,    /* differs only where the stock runtime differs from itself */
    OUTPUT_PARTLY,    /* likewise, but whole lines were not compared */
    OUTPUT_UNCHECKED, /* the stock runtime's runs have nothing in common */
    OUTPUT_REORDERED, /* the same lines, in an order that those runs kept and this did not */
    OUTPUT_DIFFERS,
};

struct output_verdict {
    enum likeness likeness;
    struct text expected, found; /* the first lines that differ; START is NULL past the end */
    size_t compared, lines;      /* for OUTPUT_PARTLY */
};

struct baseline;

/* OUTPUTS, of which there is at least one, must outlive the result. IGNORE may be NULL. */
struct baseline *baseline_create(const struct text *outputs, int count, const regex_t *ignore);
struct output_verdict baseline_judge(const struct baseline *baseline, struct text output);
void baseline_destroy(struct baseline *baseline);

#endif
