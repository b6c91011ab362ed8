/* A line's shape is the line without its numbers and spaces, so all the progress lines of one kind
 * have the same. */
#ifndef FJRUN_SHAPES_H
#define FJRUN_SHAPES_H

#include "tools/util.h"

struct lines {
    struct text *at; /* each with its newline */
    size_t count;
};

struct shapes {
    uint64_t *at; /* sorted; release with free() */
    size_t count;
};

/* The shapes that each of RUNS has equally often. */
struct shapes steady_shapes(const struct lines *runs, int count);

/* A copy of the lines that have one of SHAPES. */
struct lines lines_with(struct shapes shapes, struct lines lines);

/* For qsort: by shape, and otherwise as the lines lie in their output. */
int shape_order(const void *first, const void *second);

#endif
