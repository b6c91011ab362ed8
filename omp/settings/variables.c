#include "omp/settings/variables.h"

#include "libfj/base/environment.h"
#include "libfj/base/fail.h"
#include "omp/routines.h"
#include "omp/settings/origin.h"
#include "omp/settings/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

enum {
    PER_DEVICE = 1 << 0,   /* also has the forms NAME_ALL, NAME_DEV and NAME_DEV_number */
    GLOBAL = 1 << 1,       /* displayed as holding for all devices */
    VERBOSE = 1 << 2,      /* displayed only on request */
    HIDDEN = 1 << 3,       /* never displayed */
    MAY_BE_EMPTY = 1 << 4, /* which is the same as unset */
    REPORT = 1 << 5,       /* ignored in a privileged program, which must not write where told */
    NATIVE = 1 << 6,       /* read by a lower layer, which needs it where there is no OpenMP */
    LIBOMP = 1 << 7,       /* ignored unless there is code that was built for libomp */
    LIBOMP_QUIET = 1 << 8, /* without such code, a bad value gets no warning */
};

#define DESCRIBE(name, syntax, initial, flags) {#name, &fjomp_##syntax##_syntax, initial, flags},

static const struct variable {
    const char *name;
    const struct fjomp_syntax *syntax;
    int64_t initial;
    unsigned flags;
} variables[] = {FJOMP_VARIABLES(DESCRIBE)};

/* Whom a value is for, where that is not one numbered device. */
enum { FOR_HOST = -1, FOR_ALL = -2, FOR_DEVICES = -3, FOR_NOBODY = -4 };

struct fjomp_device_value {
    struct fjomp_device_value *next;
    enum fjomp_variable variable;
    int device;
    struct fjomp_value value;
};

/* SUFFIX is what follows a variable's name in an entry of the environment. */
static int addressee(const char *suffix)
{
    static const char numbered[] = "_DEV_";
    int64_t device;
    if (*suffix == '=')
        return FOR_HOST;
    if (strncmp(suffix, "_ALL=", 5) == 0)
        return FOR_ALL;
    if (strncmp(suffix, "_DEV=", 5) == 0)
        return FOR_DEVICES;
    if (strncmp(suffix, numbered, strlen(numbered)) != 0)
        return FOR_NOBODY;
    suffix += strlen(numbered);
    return fj_scan_decimal(&suffix, 0, INT_MAX, &device) && *suffix == '=' ? (int)device
                                                                           : FOR_NOBODY;
}

/* Where there is code for libomp, the line begins as its own would, for scripts that look for it.
 */
static void warn_of_bad_value(const char *entry, const char *text, const char *expected)
{
    bool like_libomp = !fj_warnings_are_muted() && fjomp_has_libomp_code();
    flockfile(stderr);
    if (like_libomp)
        fputs("OMP: Warning #42: ", stderr);
    fj_warn_of_value(entry, text, "is ignored: expected", expected);
    funlockfile(stderr);
}

static bool parse(const struct fjomp_syntax *syntax, const char *text, struct fjomp_value *value)
{
    return fjomp_parse_value(syntax, text, value) ||
           (syntax->libomps && fjomp_has_libomp_code() &&
            fjomp_parse_value(syntax->libomps, text, value));
}

static void read_entry(struct fjomp_environment *environment, const char *entry,
                       enum fjomp_variable index, int device)
{
    const struct variable *variable = &variables[index];
    const char *text = strchr(entry, '=') + 1;
    struct fjomp_value value;
    if ((variable->flags & NATIVE) || (device == FOR_HOST && environment->values[index].given) ||
        ((variable->flags & MAY_BE_EMPTY) && !*text) ||
        ((variable->flags & REPORT) && getauxval(AT_SECURE)))
        return;
    bool is_stray = (variable->flags & (LIBOMP | LIBOMP_QUIET)) && !environment->for_libomp;
    if (is_stray && (variable->flags & LIBOMP || device != FOR_HOST))
        return;
    if (device != FOR_HOST && !(variable->flags & PER_DEVICE)) {
        fj_warn_of_value(entry, text, "is ignored: no suffix may follow", variable->name);
    } else if (!parse(variable->syntax, text, &value)) {
        if (!is_stray)
            warn_of_bad_value(entry, text, variable->syntax->expected);
    } else if (device == FOR_HOST) {
        environment->values[index] = value;
    } else {
        struct fjomp_device_value *added = fj_allocate(sizeof *added);
        *added = (struct fjomp_device_value){environment->device_values, index, device, value};
        environment->device_values = added;
    }
}

static void match_entry(struct fjomp_environment *environment, const char *entry)
{
    for (enum fjomp_variable index = 0; index < FJOMP_VARIABLE_COUNT; index++) {
        const char *name = variables[index].name;
        if (*entry != *name || strncmp(entry, name, strlen(name)) != 0)
            continue;
        int device = addressee(entry + strlen(name));
        if (device != FOR_NOBODY)
            read_entry(environment, entry, index, device);
    }
}

static bool starts_with(const char *entry, const char *prefix)
{
    return strncmp(entry, prefix, strlen(prefix)) == 0;
}

static bool mentions_libomp(char *const *entries)
{
    while (*entries && !starts_with(*entries, "KMP_"))
        entries++;
    return *entries;
}

void fjomp_read_environment(struct fjomp_environment *environment, char *const *entries)
{
    struct fjomp_value *values = environment->values;
    environment->device_values = NULL;
    environment->for_libomp = mentions_libomp(entries) && fjomp_has_libomp_code();
    for (enum fjomp_variable index = 0; index < FJOMP_VARIABLE_COUNT; index++)
        values[index] = (struct fjomp_value){.number = variables[index].initial, .chunk = 1};
    /* One variable says whether to warn of the others. */
    for (char *const *at = entries; environment->for_libomp && *at; at++)
        if (starts_with(*at, "KMP_WARNINGS="))
            match_entry(environment, *at);
    if (!values[FJOMP_KMP_WARNINGS].number)
        fj_mute_warnings(true);
    for (; *entries; entries++)
        if (!starts_with(*entries, "KMP_WARNINGS="))
            match_entry(environment, *entries);

    /* A name for the host alone outranks NAME_ALL. */
    if (!values[FJOMP_OMP_STACKSIZE].given)
        values[FJOMP_OMP_STACKSIZE] = values[FJOMP_GOMP_STACKSIZE];
    for (struct fjomp_device_value *at = environment->device_values; at; at = at->next)
        if (at->device == FOR_ALL && !values[at->variable].given)
            values[at->variable] = at->value;
}

enum fjomp_variable fjomp_override_variable(struct fjomp_environment *environment,
                                            const char *entry)
{
    struct fjomp_environment alone = {.for_libomp = environment->for_libomp = true};
    match_entry(&alone, entry);
    enum fjomp_variable index = 0;
    while (index < FJOMP_VARIABLE_COUNT && !alone.values[index].given)
        index++;
    if (index == FJOMP_VARIABLE_COUNT)
        return index;
    struct fjomp_device_value *old = fj_allocate(sizeof *old);
    *old = (struct fjomp_device_value){environment->replaced, index, FOR_HOST,
                                       environment->values[index]};
    environment->replaced = old;
    environment->values[index] = alone.values[index];
    return index;
}

static void show_line(enum fjomp_variable index, int device, const struct fjomp_value *value,
                      FILE *out)
{
    static const struct fj_word labels[] = {
        {"host", FOR_HOST}, {"all", FOR_ALL}, {"device", FOR_DEVICES}, {NULL, 0}};
    const struct variable *variable = &variables[index];
    if (device >= 0)
        fprintf(out, "  [%d] %s = '", device, variable->name);
    else
        fprintf(out, "  [%s] %s = '", fj_word_name(labels, device), variable->name);
    variable->syntax->show(variable->syntax, value, out);
    fputs("'\n", out);
}

void fjomp_show_environment(const struct fjomp_environment *environment, bool verbose, FILE *out)
{
    flockfile(out);
    fputs("\nOPENMP DISPLAY ENVIRONMENT BEGIN\n  _OPENMP = '202111'\n", out);
    for (enum fjomp_variable index = 0; index < FJOMP_VARIABLE_COUNT; index++) {
        unsigned flags = variables[index].flags;
        if (flags & (verbose ? HIDDEN : HIDDEN | VERBOSE))
            continue;
        show_line(index, flags & GLOBAL ? FOR_ALL : FOR_HOST, &environment->values[index], out);
        for (const struct fjomp_device_value *at = environment->device_values; at; at = at->next)
            if (at->variable == index && !(flags & GLOBAL && at->device == FOR_ALL))
                show_line(index, at->device, &at->value, out);
    }
    fputs("OPENMP DISPLAY ENVIRONMENT END\n", out);
    funlockfile(out);
}

void fjomp_show_like_libomp(const struct fjomp_environment *environment, char *const *entries,
                            FILE *out)
{
    flockfile(out);
    fputs("\nUser settings:\n\n", out);
    for (; *entries; entries++)
        if (starts_with(*entries, "KMP_") || starts_with(*entries, "OMP_") ||
            starts_with(*entries, "GOMP_"))
            fprintf(out, "   %s\n", *entries);
    fputs("\nEffective settings:\n\n", out);
    for (enum fjomp_variable index = 0; index < FJOMP_VARIABLE_COUNT; index++) {
        const struct variable *variable = &variables[index];
        if (variable->flags & HIDDEN)
            continue;
        fprintf(out, "   %s=", variable->name);
        variable->syntax->show(variable->syntax, &environment->values[index], out);
        fputc('\n', out);
    }
    fputc('\n', out);
    funlockfile(out);
}
