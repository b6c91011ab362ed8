/* Tells a real difference in output from one that libgomp shows between its own runs.
 *
 * Whatever all of libgomp's runs have in common must be in the other output too. That is the same
 * lines in the same order, except that:
 *   - a word that varies on libgomp, such as a timestamp, may be anything, and so may the
 *     timings on its line;
 *   - if libgomp's lines come in varying order, any order will do;
 *   - if their number varies, only the lines that they all start and end with count. */
#ifndef FJRUN_OUTPUTS_H
#define FJRUN_OUTPUTS_H

#include "tools/util.h"

#include <regex.h>

/* From best to worst. */
enum likeness {
    OUTPUT_SAME,
    OUTPUT_VARIES,    /* differs only where libgomp differs from itself */
    OUTPUT_UNCHECKED, /* libgomp's runs have nothing in common */
    OUTPUT_REORDERED, /* the same lines, in an order that libgomp kept and this did not */
    OUTPUT_DIFFERS,
};

struct output_verdict {
    enum likeness likeness;
    struct text expected, found; /* the first lines that differ; START is NULL past the end */
};

struct baseline;

/* OUTPUTS, of which there is at least one, must outlive the result. IGNORE may be NULL. */
struct baseline *baseline_create(const struct text *outputs, int count, const regex_t *ignore);
struct output_verdict baseline_judge(const struct baseline *baseline, struct text output);
void baseline_destroy(struct baseline *baseline);

#endif
