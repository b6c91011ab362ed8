#include "omp/settings/syntax.h"

#include "libfj/base/fail.h"
#include "omp/memory/allocator.h"
#include "omp/routines.h"
#include "omp/settings/affinity_format.h"
#include "omp/settings/settings.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define WORDS(...) ((const struct fj_word[]){__VA_ARGS__, {NULL, 0}})

/* Single words and numbers. */

static const char *scan_single(const struct fjomp_syntax *syntax, const char *text,
                               struct fjomp_value *value)
{
    bool found = syntax->words
                     ? fj_scan_word(&text, syntax->words, &value->number)
                     : fj_scan_decimal(&text, syntax->least, syntax->most, &value->number);
    return found ? text : NULL;
}

static void show_entry(const struct fjomp_syntax *syntax, int64_t entry, FILE *out)
{
    if (syntax->words)
        fputs(fj_word_name(syntax->words, entry), out);
    else
        fprintf(out, "%" PRId64, entry);
}

static void show_entries(const struct fjomp_syntax *syntax, const struct fjomp_value *value,
                         FILE *out)
{
    show_entry(syntax, value->number, out);
    for (unsigned i = 1; i < value->count; i++) {
        fputc(',', out);
        show_entry(syntax, value->list[i], out);
    }
}

#define CHOICE(description, ...)                                            \
    {                                                                       \
        scan_single, show_entries, description, .words = WORDS(__VA_ARGS__) \
    }
#define RANGE(description, from, to)                                          \
    {                                                                         \
        scan_single, show_entries, description, .least = (from), .most = (to) \
    }

const struct fjomp_syntax fjomp_switch_syntax =
    CHOICE("1 or 0", {"TRUE", true}, {"1", true}, {"yes", true}, {"on", true}, {"t", true},
           {"y", true}, {".true.", true}, {".t.", true}, {"enabled", true}, {"FALSE", false},
           {"0", false}, {"no", false}, {"off", false}, {"f", false}, {"n", false},
           {".false.", false}, {".f.", false}, {"disabled", false});
const struct fjomp_syntax fjomp_boolean_syntax = {scan_single, show_entries, "true or false",
                                                  .words = WORDS({"TRUE", true}, {"FALSE", false}),
                                                  .libomps = &fjomp_switch_syntax};
const struct fjomp_syntax fjomp_tool_syntax =
    CHOICE("enabled or disabled", {"ENABLED", true}, {"DISABLED", false});
const struct fjomp_syntax fjomp_wait_policy_syntax =
    CHOICE("active or passive", {"ACTIVE", true}, {"PASSIVE", false});
_Static_assert(FJOMP_DISPLAY_STANDARD == true, "a switch may stand for it");
const struct fjomp_syntax fjomp_display_syntax = {
    scan_single, show_entries, "true, false or verbose",
    .words = WORDS({"FALSE", FJOMP_DISPLAY_NOTHING}, {"TRUE", FJOMP_DISPLAY_STANDARD},
                   {"VERBOSE", FJOMP_DISPLAY_VERBOSE}),
    .libomps = &fjomp_switch_syntax};
const struct fjomp_syntax fjomp_library_syntax =
    CHOICE("throughput, turnaround or serial", {"THROUGHPUT", FJOMP_LIBRARY_THROUGHPUT},
           {"TURNAROUND", FJOMP_LIBRARY_TURNAROUND}, {"SERIAL", FJOMP_LIBRARY_SERIAL});
const struct fjomp_syntax fjomp_league_policy_syntax =
    CHOICE("spread, close or primary", {"SPREAD", omp_proc_bind_spread},
           {"TRUE", omp_proc_bind_spread}, {"CLOSE", omp_proc_bind_close},
           {"PRIMARY", omp_proc_bind_primary}, {"FALSE", omp_proc_bind_primary});
const struct fjomp_syntax fjomp_offload_syntax =
    CHOICE("default, mandatory or disabled", {"DEFAULT", FJOMP_OFFLOAD_DEFAULT},
           {"MANDATORY", FJOMP_OFFLOAD_MANDATORY}, {"DISABLED", FJOMP_OFFLOAD_DISABLED});

const struct fjomp_syntax fjomp_natural_syntax =
    RANGE("a whole number from 0 to 2147483647", 0, INT_MAX);
const struct fjomp_syntax fjomp_positive_syntax =
    RANGE("a whole number from 1 to 2147483647", 1, INT_MAX);
const struct fjomp_syntax fjomp_pool_size_syntax = {.show = show_entries};
const struct fjomp_syntax fjomp_levels_syntax = RANGE("a whole number, 0 or more", 0, INT64_MAX);
const struct fjomp_syntax fjomp_limit_syntax = RANGE("a whole number, 1 or more", 1, INT64_MAX);

/* Lists, with an entry for each level of nesting. */

static const char *scan_list(const struct fjomp_syntax *syntax, const char *text,
                             struct fjomp_value *value)
{
    value->list = fj_allocate_zeroed(strlen(text) / 2 + 1, sizeof *value->list);
    do {
        text = scan_single(syntax, text, value);
        value->list[value->count++] = (unsigned)value->number;
    } while (text && fj_scan_char(&text, ','));
    value->number = value->list[0];
    return text;
}

static const char *scan_policies(const struct fjomp_syntax *syntax, const char *text,
                                 struct fjomp_value *value)
{
    text = scan_list(syntax, text, value);
    for (unsigned i = 0; i < value->count; i++)
        if (value->count > 1 && value->list[i] <= omp_proc_bind_true)
            return NULL;
    return text;
}

/* A thread limit or OMP_DYNAMIC may bring a size beyond FJOMP_MAX_THREADS within reach. */
const struct fjomp_syntax fjomp_team_sizes_syntax = {
    scan_list, show_entries, "a whole number from 1 to 2147483647, or a list such as 4,2",
    .least = 1, .most = INT_MAX};

const struct fjomp_syntax fjomp_policies_syntax = {
    scan_policies, show_entries, "true, false, or a list of primary, close and spread",
    .words = WORDS({"FALSE", omp_proc_bind_false}, {"TRUE", omp_proc_bind_true},
                   {"MASTER", omp_proc_bind_primary}, {"PRIMARY", omp_proc_bind_primary},
                   {"CLOSE", omp_proc_bind_close}, {"SPREAD", omp_proc_bind_spread})};

/* Numbers with units. */

/* A product that is too large becomes INT64_MAX. */
static bool scan_scaled(const char **text, const struct fj_word *units, int64_t unit,
                        int64_t *number)
{
    if (!fj_scan_decimal(text, 0, INT64_MAX, number))
        return false;
    fj_scan_word(text, units, &unit);
    if (__builtin_mul_overflow(*number, unit, number))
        *number = INT64_MAX;
    return true;
}

static const struct fj_word short_sizes[] = {
    {"B", 1}, {"K", 1 << 10}, {"M", 1 << 20}, {"G", 1 << 30}, {NULL, 0}};
static const struct fj_word all_sizes[] = {{"B", 1},        {"K", 1 << 10},  {"KB", 1 << 10},
                                           {"M", 1 << 20},  {"MB", 1 << 20}, {"G", 1 << 30},
                                           {"GB", 1 << 30}, {NULL, 0}};

static const char *scan_stack_size(const struct fjomp_syntax *syntax, const char *text,
                                   struct fjomp_value *value)
{
    bool valid =
        scan_scaled(&text, syntax->libomps ? short_sizes : all_sizes, 1 << 10, &value->number) &&
        value->number >= PTHREAD_STACK_MIN && value->number <= syntax->most;
    return valid ? text : NULL;
}

static const struct fj_word endless[] = {
    {"infinite", INT64_MAX}, {"infinity", INT64_MAX}, {NULL, 0}};

static const char *scan_spin_count(FJ_UNUSED const struct fjomp_syntax *syntax, const char *text,
                                   struct fjomp_value *value)
{
    static const struct fj_word units[] = {
        {"k", 1000}, {"M", 1000000}, {"G", 1000000000}, {"T", 1000000000000}, {NULL, 0}};
    bool valid = fj_scan_word(&text, endless, &value->number) ||
                 scan_scaled(&text, units, 1, &value->number);
    return valid ? text : NULL;
}

/* libomp gives a stack that is too small its least size, and counts bytes if there is no unit. */
static const char *scan_byte_size(const struct fjomp_syntax *syntax, const char *text,
                                  struct fjomp_value *value)
{
    bool valid = scan_scaled(&text, all_sizes, 1, &value->number) && value->number <= syntax->most;
    value->number = FJ_MAX(value->number, syntax->least);
    return valid ? text : NULL;
}

/* The value is in nanoseconds. */
static const char *scan_block_time(FJ_UNUSED const struct fjomp_syntax *syntax, const char *text,
                                   struct fjomp_value *value)
{
    static const struct fj_word units[] = {
        {"us", 1000}, {"ms", 1000000}, {"s", 1000000000}, {NULL, 0}};
    bool valid = fj_scan_word(&text, endless, &value->number) ||
                 scan_scaled(&text, units, 1000000, &value->number);
    return valid ? text : NULL;
}

static void show_spin_count(const struct fjomp_syntax *syntax, const struct fjomp_value *value,
                            FILE *out)
{
    if (value->number == INT64_MAX)
        fputs("INFINITE", out);
    else if (value->number >= 0)
        show_entries(syntax, value, out);
}

static const struct fjomp_syntax libomps_stack_size_syntax = {
    scan_stack_size, .most = FJ_MIN(1LL << 40, PTRDIFF_MAX)};

const struct fjomp_syntax fjomp_stack_size_syntax = {
    scan_stack_size, show_entries,
    "a size such as 512K, 16M or 1G, between the system's least stack and 1024G",
    .most = FJ_MIN(1LL << 40, PTRDIFF_MAX), .libomps = &libomps_stack_size_syntax};

const struct fjomp_syntax fjomp_byte_size_syntax = {
    scan_byte_size, show_entries, "a size such as 512K, 16M or 1G, up to 1024G", .least = 128 << 10,
    .most = FJ_MIN(1LL << 40, PTRDIFF_MAX)};

const struct fjomp_syntax fjomp_spin_count_syntax = {
    scan_spin_count, show_spin_count, .expected = "a count such as 0, 5000 or 10k, or infinite"};

/* Schedules. */

static const struct fj_word modifiers[] = {{"MONOTONIC", true}, {"NONMONOTONIC", false}, {NULL, 0}};

static const char *scan_schedule(const struct fjomp_syntax *syntax, const char *text,
                                 struct fjomp_value *value)
{
    int64_t monotonic = false;
    int64_t chunk = 0;
    bool modified = fj_scan_word(&text, modifiers, &monotonic);
    if ((modified && !fj_scan_char(&text, ':')) ||
        !fj_scan_word(&text, syntax->words, &value->number) ||
        (fj_scan_char(&text, ',') && !fj_scan_decimal(&text, 0, INT_MAX, &chunk)))
        return NULL;
    bool is_static = value->number == omp_sched_static;
    value->chunk = chunk ? (int)chunk : !is_static;
    if (modified ? monotonic : is_static)
        value->number |= omp_sched_monotonic;
    return text;
}

/* Leaves out a modifier or chunk size that the kind implies. */
static void show_schedule(const struct fjomp_syntax *syntax, const struct fjomp_value *value,
                          FILE *out)
{
    int64_t kind = value->number & ~(int64_t)omp_sched_monotonic;
    bool monotonic = kind != value->number;
    bool is_static = kind == omp_sched_static;
    if (monotonic != is_static)
        fprintf(out, "%s:", fj_word_name(modifiers, monotonic));
    show_entry(syntax, kind, out);
    if (kind != omp_sched_auto && value->chunk != !is_static)
        fprintf(out, ",%d", value->chunk);
}

const struct fjomp_syntax fjomp_schedule_syntax = {
    scan_schedule, show_schedule,
    "[monotonic:|nonmonotonic:]static, dynamic, guided or auto[,CHUNK]",
    .words = WORDS({"STATIC", omp_sched_static}, {"DYNAMIC", omp_sched_dynamic},
                   {"GUIDED", omp_sched_guided}, {"AUTO", omp_sched_auto},
                   {"TRAPEZOIDAL", omp_sched_trapezoidal}, {"STATIC_STEAL", omp_sched_dynamic})};

/* Values that are kept as text. */

static const char *scan_text(FJ_UNUSED const struct fjomp_syntax *syntax,
                             FJ_UNUSED const char *text, FJ_UNUSED struct fjomp_value *value)
{
    return "";
}

static void show_text(FJ_UNUSED const struct fjomp_syntax *syntax, const struct fjomp_value *value,
                      FILE *out)
{
    fputs(value->text ? value->text : "", out);
}

static const char *scan_affinity_format(FJ_UNUSED const struct fjomp_syntax *syntax,
                                        const char *text, FJ_UNUSED struct fjomp_value *value)
{
    return fjomp_affinity_format_fault(text) ? NULL : "";
}

static const char *scan_allocator(FJ_UNUSED const struct fjomp_syntax *syntax, const char *text,
                                  struct fjomp_value *value)
{
    value->number = (int64_t)fjomp_parse_allocator(text);
    return value->number == omp_null_allocator ? NULL : "";
}

static void show_allocator(const struct fjomp_syntax *syntax, const struct fjomp_value *value,
                           FILE *out)
{
    const char *name = fj_word_name(fjomp_predefined_allocators, value->number);
    if (*name)
        fputs(name, out);
    else
        show_text(syntax, value, out);
}

const struct fjomp_syntax fjomp_text_syntax = {scan_text, show_text, .expected = "text"};

const struct fjomp_syntax fjomp_block_time_syntax = {
    scan_block_time, show_text, .expected = "milliseconds, a time such as 50us, or infinite"};

const struct fjomp_syntax fjomp_affinity_format_syntax = {
    scan_affinity_format, show_text, .expected = "text with fields such as %n, %0.4L or %{host}"};

const struct fjomp_syntax fjomp_allocator_syntax = {
    scan_allocator, show_allocator,
    .expected = "a predefined allocator, or a memory space with traits such as "
                "omp_default_mem_space:alignment=64,pinned=true"};

bool fjomp_parse_value(const struct fjomp_syntax *syntax, const char *text,
                       struct fjomp_value *value)
{
    struct fjomp_value parsed = {.given = true};
    const char *rest = syntax->scan(syntax, text, &parsed);
    if (!rest || !fj_scan_end(rest)) {
        fjomp_free_value(&parsed);
        return false;
    }
    parsed.text = fj_copy_text(text);
    *value = parsed;
    return true;
}

void fjomp_free_value(struct fjomp_value *value)
{
    free(value->list);
    free(value->text);
}
