#include "tools/compare/shapes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static uint64_t shape_of(struct text line)
{
    uint64_t hash = 0xcbf29ce484222325U; /* FNV-1a */
    for (size_t i = 0; i < line.length; i++) {
        unsigned char c = line.start[i];
        bool is_exponent = tolower(c) == 'e' && i > 0 && isdigit((unsigned char)line.start[i - 1]);
        if (!is_exponent && !isdigit(c) && !isspace(c) && c != '.' && c != '+' && c != '-')
            hash = (hash ^ c) * 0x100000001b3U;
    }
    return hash;
}

static int number_order(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

int shape_order(const void *first, const void *second)
{
    const struct text *a = first, *b = second;
    return number_order(&(uint64_t){shape_of(*a)}, &(uint64_t){shape_of(*b)})
               ?: (a->start > b->start) - (a->start < b->start);
}

static struct shapes shapes_of(struct lines lines)
{
    struct shapes shapes = {allocate(lines.count, sizeof *shapes.at), lines.count};
    for (size_t i = 0; i < lines.count; i++)
        shapes.at[i] = shape_of(lines.at[i]);
    qsort(shapes.at, shapes.count, sizeof *shapes.at, number_order);
    return shapes;
}

/* Moves *NEXT past SHAPE, and returns how often that occurred. */
static size_t pass(struct shapes shapes, size_t *next, uint64_t shape)
{
    size_t count = 0;
    for (; *next < shapes.count && shapes.at[*next] <= shape; ++*next)
        count += shapes.at[*next] == shape;
    return count;
}

struct shapes steady_shapes(const struct lines *runs, int count)
{
    struct shapes steady = shapes_of(runs[0]);
    for (int run = 1; run < count; run++) {
        struct shapes other = shapes_of(runs[run]);
        size_t kept = 0;
        for (size_t next = 0, next_other = 0; next < steady.count;) {
            uint64_t shape = steady.at[next];
            size_t times = pass(steady, &next, shape);
            for (bool same = times == pass(other, &next_other, shape); same && times > 0; times--)
                steady.at[kept++] = shape;
        }
        steady.count = kept;
        free(other.at);
    }
    return steady;
}

struct lines lines_with(struct shapes shapes, struct lines lines)
{
    struct lines kept = {allocate(lines.count, sizeof *lines.at), 0};
    for (size_t i = 0; i < lines.count; i++)
        if (bsearch(&(uint64_t){shape_of(lines.at[i])}, shapes.at, shapes.count, sizeof *shapes.at,
                    number_order))
            kept.at[kept.count++] = lines.at[i];
    return kept;
}
