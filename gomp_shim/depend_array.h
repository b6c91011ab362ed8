/* GCC's array of depend clauses. */
#ifndef GOMP_SHIM_DEPEND_ARRAY_H
#define GOMP_SHIM_DEPEND_ARRAY_H

#include "omp/depend.h"

#include <stdlib.h>

enum { GCC_FEW_DEPENDENCES = 8 };

struct gcc_dependences {
    struct fjomp_dependences depend;
    struct fjomp_dependence few[GCC_FEW_DEPENDENCES];
};

/* Fills *DECODED, which the caller must release. */
struct fjomp_dependences gcc_dependences_decode(struct gcc_dependences *decoded, void **array);

static inline void gcc_dependences_release(struct gcc_dependences *decoded)
{
    if (decoded->depend.list != decoded->few)
        free((void *)decoded->depend.list);
}

#endif
