/* The program and the libraries that the loader has mapped, read in memory. Unlike dlsym and
 * dladdr, nothing here allocates, or waits for a dlopen whose constructor may be waiting for us. */
#ifndef FJ_OS_OBJECTS_H
#define FJ_OS_OBJECTS_H

#include "libfj/base/base.h"

#include <link.h>

struct fj_object {
    const char *path; /* "" for the program */
    unsigned index;   /* in the order of loading */
    uintptr_t base, start, end;
    const ElfW(Dyn) * dynamic;
    const char *strings;
    const ElfW(Sym) * symbols;
    const ElfW(Half) * versions;
};

struct fj_symbol {
    const char *name;
    const char *version; /* NULL for any */
};

typedef bool fj_object_test(const struct fj_object *object, const void *context);
typedef bool fj_symbol_test(struct fj_symbol symbol, void *context);

/* Finds the first object that passes TEST, and copies it to FOUND unless that is NULL. No object is
 * unloaded during the call, and TEST may search again. */
bool fj_find_object(fj_object_test *test, const void *context, struct fj_object *found);
bool fj_find_object_at(const void *address, struct fj_object *found);

/* Changes whenever an object is loaded. */
uint64_t fj_objects_generation(void);

/* The last part of its path. */
const char *fj_object_name(const struct fj_object *object);

/* Whether it only lends a name to another library, as those in lib/libfj/ do. */
bool fj_object_is_filter(const struct fj_object *object);

/* Whether OBJECT was linked with LIBRARY, or with one whose name starts with PREFIX. */
bool fj_object_needs(const struct fj_object *object, const struct fj_object *library);
bool fj_object_needs_prefix(const struct fj_object *object, const char *prefix);

/* The address of its exported definition, or NULL. */
void *fj_object_lookup(const struct fj_object *object, struct fj_symbol symbol);

/* Whether it imports a symbol that starts with one of PREFIXES (which end with NULL), and passes
 * TEST (unless that is NULL). */
bool fj_object_imports(const struct fj_object *object, const char *const *prefixes,
                       fj_symbol_test *test, void *context);

/* The same for its own symbols that it lets the loader bind, perhaps to another's definition. */
bool fj_object_lets_interpose(const struct fj_object *object, const char *const *prefixes,
                              fj_symbol_test *test);

#endif
