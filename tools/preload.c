#include "tools/preload.h"

#include "tools/util.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A second name for the filter. See preload(). */
#define FILTER_ALIAS "libgomp-fj.so.1"

void set_variable(const char *name, const char *value)
{
    if (setenv(name, value, 1) != 0)
        err(EXIT_TROUBLE, "cannot set %s", name);
}

static void prepend(const char *name, const char *item)
{
    const char *old = getenv(name);
    char *list = old && *old ? format("%s:%s", item, old) : format("%s", item);
    set_variable(name, list);
    free(list);
}

static bool holds(const char *folder, const char *name)
{
    char *path = format("%s/%s", folder, name);
    bool found = access(path, R_OK) == 0;
    free(path);
    return found;
}

/* The loader splits paths at colons and semicolons, and expands $LIB and the like. */
static char *loadable(char *path)
{
    if (strpbrk(path, ":;$"))
        errx(EXIT_TROUBLE, "cannot preload %s: the loader misreads ':', ';' and '$' in a path",
             path);
    return path;
}

char *find_libfj(void)
{
    static const char *const layouts[] = {BIN_TO_LIB, "../lib" /* the build tree */};
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        err(EXIT_TROUBLE, "cannot find libfj without /proc/self/exe");
    const char *bin = dirname(self);
    for (size_t i = 0; i < FJ_LENGTH(layouts); i++) {
        char *guess = format("%s/%s/libfj", bin, layouts[i]), *folder = realpath(guess, NULL);
        free(guess);
        if (folder && holds(folder, "libgomp.so.1") && holds(folder, "../libfj.so.1")) {
            char *path =
                format("%s/%s", folder, strchr(folder, ' ') ? FILTER_ALIAS : "libgomp.so.1");
            free(folder);
            free(self);
            return loadable(path);
        }
        free(folder);
    }
    errx(EXIT_TROUBLE, "cannot find libfj.so.1 and libfj/libgomp.so.1 in %s/%s", bin, BIN_TO_LIB);
}

static bool can_load(const char *library)
{
    void *handle = dlopen(library, RTLD_LAZY);
    return handle && dlclose(handle) == 0;
}

/* In a conda environment the runtimes' names are libfj's: see packaging/conda/switch. */
static char *find_replaced(const char *name)
{
    char *ours = find_libfj(), *guess = format("%s/replaced/%s", dirname(ours), name);
    char *path = realpath(guess, NULL);
    free(guess);
    free(ours);
    return path;
}

char *find_libgomp(void)
{
    return find_replaced("libgomp.so.1") ?: format("libgomp.so.1");
}

char *find_libomp(const char *file)
{
    if (file) {
        char *path = realpath(file, NULL);
        if (!path)
            err(EXIT_TROUBLE, "--libomp %s", file);
        if (!can_load(loadable(path)))
            errx(EXIT_TROUBLE, "--libomp: %s", dlerror());
        return path;
    }
    char *replaced = find_replaced("libomp.so");
    if (replaced)
        return replaced;
    static const char *const names[] = {"libomp.so.5", "libomp.so"};
    for (size_t i = 0; i < FJ_LENGTH(names); i++)
        if (can_load(names[i]))
            return format("%s", names[i]);
    return NULL;
}

void preload(const char *library)
{
    /* LD_PRELOAD splits at spaces and LD_LIBRARY_PATH does not. A program's RPATH is searched
     * earlier still, so the name must be one that GCC's own folder does not hold. */
    if (strchr(library, ' ')) {
        const char *slash = strrchr(library, '/');
        char *folder = format("%.*s", (int)(slash - library), library);
        prepend("LD_LIBRARY_PATH", folder);
        free(folder);
        library = slash + 1;
    }
    prepend("LD_PRELOAD", library);
    /* AddressSanitizer refuses to follow a preload, in case that defines malloc. Ours do not. */
    prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

static bool is_filter_folder(const char *folder)
{
    return holds(folder, FILTER_ALIAS);
}

static bool is_libfj(const char *library)
{
    char *copy = format("%s", library);
    const char *slash = strrchr(library, '/'), *name = slash ? slash + 1 : library;
    bool found = starts_with(name, "libfj.so") || strcmp(name, FILTER_ALIAS) == 0 ||
                 (slash && is_filter_folder(dirname(copy)));
    free(copy);
    return found;
}

static void remove_items(const char *name, const char *separators, bool unwanted(const char *))
{
    const char *old = getenv(name);
    if (!old)
        return;
    char *items = format("%s", old), *kept = allocate(strlen(old) + 2, 1), *end = kept;
    for (char *rest = items, *item; (item = strsep(&rest, separators));)
        if (!unwanted(item))
            end = stpcpy(stpcpy(end, ":"), item);
    set_variable(name, kept + (end > kept));
    free(kept);
    free(items);
}

void forget_libfj(void)
{
    remove_items("LD_PRELOAD", ": ", is_libfj);
    remove_items("LD_LIBRARY_PATH", ":;", is_filter_folder);
}
