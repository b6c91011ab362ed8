#include "omp/settings/origin.h"

#include "libfj/base/fail.h"
#include "libfj/os/machine.h"
#include "libfj/os/objects.h"

#include <string.h>
#include <unistd.h>

static char *const no_entries[] = {NULL};

/* libgomp's variables when the library was loaded, or NULL if they could not be recorded. */
static char *const *entries_at_load;

FJ_EARLY static bool starts_with(const char *text, const char *prefix)
{
    while (*prefix && *prefix == *text)
        prefix++, text++;
    return !*prefix;
}

FJ_EARLY static bool is_libgomps(const char *entry)
{
    return starts_with(entry, "OMP_") || starts_with(entry, "GOMP_") || starts_with(entry, "ACC_");
}

/* Returns the size. A sanitizer's strlen or strcpy would crash this early, so the volatile keeps
 * the compiler from calling them. */
FJ_EARLY static size_t copy_entry(char *to, const volatile char *from)
{
    size_t size = 0;
    do {
        if (to)
            to[size] = from[size];
    } while (from[size++]);
    return size;
}

/* It copies the strings, since a program that sets its title overwrites them. */
__attribute__((constructor)) FJ_EARLY static void
record_environment(FJ_UNUSED int argc, FJ_UNUSED char **argv, char **entries)
{
    size_t count = 0, size = 0;
    for (char **entry = entries; entry && *entry; entry++)
        if (is_libgomps(*entry)) {
            count++;
            size += copy_entry(NULL, *entry);
        }
    if (count == 0) {
        entries_at_load = no_entries;
        return;
    }
    char **copies = fj_os_map_early((count + 1) * sizeof *copies + size);
    if (!copies)
        return;
    entries_at_load = copies;
    char *text = (char *)(copies + count + 1);
    for (char **entry = entries; *entry; entry++)
        if (is_libgomps(*entry)) {
            *copies++ = text;
            text += copy_entry(text, *entry);
        }
}

static size_t length_of(char *const *entries)
{
    size_t length = 0;
    while (entries[length])
        length++;
    return length;
}

char **fjomp_environment_entries(bool from_start)
{
    from_start = from_start && entries_at_load;
    char *const *old = from_start ? entries_at_load : no_entries;
    char *const *now = environ ? environ : no_entries;
    size_t count = length_of(old), present = length_of(now);
    char **entries = fj_allocate_zeroed(count + present + 1, sizeof *entries);
    memcpy(entries, old, count * sizeof *entries);
    for (size_t i = 0; i < present && now[i]; i++)
        if (!from_start || !is_libgomps(now[i]))
            entries[count++] = now[i];
    return entries;
}

static bool is_named(const struct fj_object *object, const void *prefix)
{
    return starts_with(fj_object_name(object), prefix) && !fj_object_is_filter(object);
}

static bool needs(const struct fj_object *object, const void *library)
{
    return fj_object_needs(object, library);
}

/* Every object follows the first one that needs it. One that has none before it is the program, a
 * preload (these precede the C library), or the subject of a dlopen. */
static bool came_with_program(struct fj_object object)
{
    struct fj_object earlier;
    while (fj_find_object(needs, &object, &earlier) && earlier.index < object.index)
        object = earlier;
    return fj_find_object(is_named, "libc.so", &earlier) && object.index < earlier.index;
}

static bool has_libomps_version(struct fj_symbol symbol, FJ_UNUSED void *context)
{
    return symbol.version && strcmp(symbol.version, "VERSION") == 0;
}

/* In conda, GCC's code is linked with libomp, under libgomp's name. */
static bool is_for_libomp(const struct fj_object *object, FJ_UNUSED const void *context)
{
    static const char *const own[] = {"__kmpc", NULL}, *const shared[] = {"GOMP", "omp_", NULL};
    return !fj_object_lookup(object, (struct fj_symbol){.name = "omp_get_thread_num"}) &&
           (fj_object_imports(object, own, NULL, NULL) ||
            fj_object_imports(object, shared, has_libomps_version, NULL));
}

static bool needs_runtime(const struct fj_object *object, FJ_UNUSED const void *context)
{
    return !fj_object_is_filter(object) &&
           (fj_object_needs_prefix(object, "libgomp") ||
            fj_object_needs_prefix(object, "libfj.so")) &&
           !is_for_libomp(object, NULL);
}

bool fjomp_is_needed_from_start(void)
{
    struct fj_object first;
    return fj_find_object(needs_runtime, NULL, &first) && came_with_program(first);
}

bool fjomp_has_libomp_code(void)
{
    return fj_find_object(is_for_libomp, NULL, NULL);
}

bool fjomp_has_real_libgomp(void)
{
    return fj_find_object(is_named, "libgomp", NULL);
}
