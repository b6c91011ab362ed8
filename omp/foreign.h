/* Other OpenMP runtimes in the process. One whose entry points we all have lies idle, since we come
 * first in the loader's search. With any other, code could fork there and ask us for its thread
 * number, and so compute nonsense. We end the program instead, with a message that names both.
 *
 * No hook tells a library of a dlopen. But new code shows itself when it starts a region, or asks
 * about a team that we know nothing of, so those calls check each page of code that they meet. */
#ifndef FJOMP_FOREIGN_H
#define FJOMP_FOREIGN_H

#include "libfj/base/base.h"

enum { FJOMP_CODE_PAGE_BITS = 12, FJOMP_CHECKED_PAGE_BITS = 11 };

/* A cache of pages that need no further check. Relaxed, as an entry publishes nothing else. */
extern FJ_HIDDEN _Atomic uintptr_t fjomp_checked_pages[1 << FJOMP_CHECKED_PAGE_BITS];

static inline _Atomic uintptr_t *fjomp_checked_page_entry(uintptr_t page)
{
    return &fjomp_checked_pages[fj_hash((void *)page) >> (64 - FJOMP_CHECKED_PAGE_BITS)];
}

__attribute__((cold)) void fjomp_check_new_code(const void *code);

/* CODE is a region's function, or the return address of a query from outside any of our teams. */
static inline void fjomp_check_code(const void *code)
{
    uintptr_t page = (uintptr_t)code >> FJOMP_CODE_PAGE_BITS;
    if (FJ_UNLIKELY(fj_load(fjomp_checked_page_entry(page), relaxed) != page))
        fjomp_check_new_code(code);
}

#endif
