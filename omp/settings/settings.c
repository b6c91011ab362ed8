/* Turns the values of the environment variables into the settings, once. */
#include "omp/settings/settings.h"

#include "libfj/base/environment.h"
#include "libfj/base/fail.h"
#include "libfj/os/cpus.h"
#include "libfj/os/machine.h"
#include "libfj/os/os.h"
#include "libfj/sync/backoff.h"
#include "omp/routines.h"
#include "omp/settings/affinity.h"
#include "omp/settings/binding.h"
#include "omp/settings/origin.h"
#include "omp/settings/place_syntax.h"
#include "omp/settings/places.h"
#include "omp/settings/stripes.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define VALUE(name) (environment.values[FJOMP_##name])

enum { NS_PER_SPIN = 10 };         /* libgomp's own estimate */
enum { HARMLESS_STACK = 1 << 30 }; /* Linux may refuse to map more than the machine's memory */

enum { LIBOMPS_UNLIMITED_STACK = 64 << 20 };

static struct fjomp_environment requested;   /* as it was typed */
static struct fjomp_environment environment; /* with the values in force */
static struct fjomp_places places;
static struct fjomp_settings settings;
static atomic_bool ready; /* its release store publishes those above */

/* The settle_ functions replace each value that depends on others by the one in force. */

/* A process with no code for libomp may yet load some, which could need its KMP_STACKSIZE. So that
 * one counts there too, but only where it can do no harm. */
static bool takes_libomps_stack_size(void)
{
    if (!VALUE(KMP_STACKSIZE).given || environment.for_libomp)
        return VALUE(KMP_STACKSIZE).given;
    size_t size = (size_t)VALUE(KMP_STACKSIZE).number;
    return !VALUE(OMP_STACKSIZE).given && size > fj_os_default_stack_size() &&
           size <= HARMLESS_STACK && !fj_os_limits_addresses();
}

static void settle_libomp(void)
{
    if (takes_libomps_stack_size())
        VALUE(OMP_STACKSIZE).number = VALUE(KMP_STACKSIZE).number;
    else if (!VALUE(OMP_STACKSIZE).given && fj_os_stack_is_unlimited() && fjomp_has_libomp_code())
        VALUE(OMP_STACKSIZE).number = LIBOMPS_UNLIMITED_STACK;
    if (places.policy >= 0)
        VALUE(OMP_PROC_BIND) = (struct fjomp_value){.given = true, .number = places.policy};
    int64_t most = FJ_MIN(VALUE(KMP_DEVICE_THREAD_LIMIT).number, VALUE(KMP_ALL_THREADS).number);
    VALUE(OMP_THREAD_LIMIT).number = FJ_MIN(VALUE(OMP_THREAD_LIMIT).number, most);
    VALUE(OMP_DISPLAY_AFFINITY).number |= places.verbose;
    if (VALUE(KMP_LIBRARY).number == FJOMP_LIBRARY_SERIAL) {
        VALUE(OMP_NUM_THREADS) = (struct fjomp_value){.given = true, .number = 1};
        VALUE(OMP_MAX_ACTIVE_LEVELS) = (struct fjomp_value){.given = true, .number = 0};
    } else if (VALUE(KMP_LIBRARY).given) {
        bool active = VALUE(KMP_LIBRARY).number == FJOMP_LIBRARY_TURNAROUND;
        VALUE(OMP_WAIT_POLICY) = (struct fjomp_value){.given = active, .number = active};
    }
}

static void settle_nesting(void)
{
    int64_t *levels = &VALUE(OMP_MAX_ACTIVE_LEVELS).number;
    bool has_list = VALUE(OMP_NUM_THREADS).count > 1 || VALUE(OMP_PROC_BIND).count > 1;
    bool nested = VALUE(OMP_NESTED).given ? VALUE(OMP_NESTED).number : has_list;
    if (*levels > FJOMP_SUPPORTED_ACTIVE_LEVELS || (nested && !VALUE(OMP_MAX_ACTIVE_LEVELS).given))
        *levels = FJOMP_SUPPORTED_ACTIVE_LEVELS;
    VALUE(OMP_NESTED).number = *levels > 1;
}

static void settle_threads(unsigned cpus)
{
    if (!VALUE(OMP_NUM_THREADS).given)
        VALUE(OMP_NUM_THREADS).number = FJ_MIN(cpus, FJOMP_MAX_THREADS);
    if (VALUE(OMP_THREAD_LIMIT).number > INT_MAX)
        VALUE(OMP_THREAD_LIMIT).number = UINT_MAX;
    if (places.list.count && !VALUE(OMP_PROC_BIND).given)
        VALUE(OMP_PROC_BIND).number = omp_proc_bind_true;
    if (VALUE(OMP_WAIT_POLICY).given && !VALUE(GOMP_SPINCOUNT).given)
        VALUE(GOMP_SPINCOUNT).number = VALUE(OMP_WAIT_POLICY).number ? INT64_MAX : 0;
    VALUE(GOMP_STACKSIZE).number = VALUE(OMP_STACKSIZE).number;
}

static void settle_device(void)
{
    if (VALUE(OMP_TARGET_OFFLOAD).number == FJOMP_OFFLOAD_MANDATORY &&
        !VALUE(OMP_DEFAULT_DEVICE).given)
        VALUE(OMP_DEFAULT_DEVICE).number = FJOMP_INVALID_DEVICE;
}

static int64_t wait_ns(int64_t spins)
{
    if (spins < 0)
        return -1;
    return spins > INT64_MAX / NS_PER_SPIN ? INT64_MAX : spins * NS_PER_SPIN;
}

static struct fjomp_icvs initial_icvs(void)
{
    return (struct fjomp_icvs){
        .allocator = (uintptr_t)VALUE(OMP_ALLOCATOR).number,
        .threads = (unsigned)VALUE(OMP_NUM_THREADS).number,
        .thread_limit = (unsigned)VALUE(OMP_THREAD_LIMIT).number,
        .schedule = (unsigned)VALUE(OMP_SCHEDULE).number,
        .chunk = VALUE(OMP_SCHEDULE).chunk,
        .default_device = (int)VALUE(OMP_DEFAULT_DEVICE).number,
        .team_count = 1,
        .max_active_levels = (unsigned char)VALUE(OMP_MAX_ACTIVE_LEVELS).number,
        .bind = (unsigned char)VALUE(OMP_PROC_BIND).number,
        .dynamic = VALUE(OMP_DYNAMIC).number,
        .schedule_given = !VALUE(OMP_SCHEDULE).given              ? FJOMP_NOTHING_GIVEN
                          : strchr(VALUE(OMP_SCHEDULE).text, ':') ? FJOMP_ALL_GIVEN
                                                                  : FJOMP_NO_MODIFIER_GIVEN,
    };
}

/* With the user's ENTRIES, it is the display of KMP_SETTINGS. */
static void display(bool verbose, char *const *entries)
{
    struct fjomp_environment shown = environment;
    shown.values[FJOMP_FJ_THREADS].number = fj_environment_threads();
    char *list = shown.values[FJOMP_OMP_PLACES].text =
        entries && places.wording ? fj_copy_text(places.wording) : fjomp_places_text(&places.list);
    char *format = shown.values[FJOMP_OMP_AFFINITY_FORMAT].text =
        fjomp_copy_affinity_format(VALUE(OMP_AFFINITY_FORMAT).text);
    if (entries)
        fjomp_show_like_libomp(&shown, entries, stderr);
    else
        fjomp_show_environment(&shown, verbose, stderr);
    free(format);
    free(list);
}

static void settle(unsigned cpus)
{
    environment = requested;
    settle_libomp();
    settle_nesting();
    settle_threads(cpus);
    settle_device();
    settings = (struct fjomp_settings){
        .icvs = initial_icvs(),
        .cpus = cpus,
        .stack_size = (size_t)VALUE(OMP_STACKSIZE).number,
        .wait_ns = VALUE(KMP_BLOCKTIME).given ? VALUE(KMP_BLOCKTIME).number
                                              : wait_ns(VALUE(GOMP_SPINCOUNT).number),
        .max_task_priority = (int)VALUE(OMP_MAX_TASK_PRIORITY).number,
        .teams = (int)VALUE(OMP_NUM_TEAMS).number,
        .teams_thread_limit = (int)VALUE(OMP_TEAMS_THREAD_LIMIT).number,
        .offload = (enum fjomp_offload)VALUE(OMP_TARGET_OFFLOAD).number,
        .library = (int)VALUE(KMP_LIBRARY).number,
        .league_policy = (unsigned)VALUE(KMP_TEAMS_PROC_BIND).number,
        .libomp_throttles = VALUE(KMP_ENABLE_TASK_THROTTLING).number,
        .cancellation = VALUE(OMP_CANCELLATION).number,
        .display_affinity = VALUE(OMP_DISPLAY_AFFINITY).number,
        .has_places = places.list.count > 0,
        .acc_device_type = VALUE(ACC_DEVICE_TYPE).text,
        .acc_device_number = (int)VALUE(ACC_DEVICE_NUM).number,
        .acc_tools = VALUE(ACC_PROFLIB).text,
        .debug = VALUE(GOMP_DEBUG).number,
        .stats = VALUE(FJ_STATS).number,
        .profile = VALUE(FJ_PROFILE).number,
        .trace_path = VALUE(FJ_TRACE).text,
        .report_json = VALUE(FJ_REPORT_JSON).number,
        .report_path = VALUE(FJ_REPORT_FILE).text,
        .report_spool = VALUE(FJ_REPORT_SPOOL).text,
        .tool_enabled = VALUE(OMP_TOOL).number,
        .tool_libraries = VALUE(OMP_TOOL_LIBRARIES).text,
        .tool_log = VALUE(OMP_TOOL_VERBOSE_INIT).text,
        .affinity_format = VALUE(OMP_AFFINITY_FORMAT).text,
    };
}

/* Overwrites all that it sets: pthread_once runs it afresh in a child that was forked meanwhile. */
static void read_settings(void)
{
    int program_errno = errno;
    bool from_start = fjomp_is_needed_from_start();
    char **entries = fjomp_environment_entries(from_start);
    fjomp_read_environment(&requested, entries);
    places = fjomp_choose_places(&requested, from_start);
    settle(fj_cpus_within_quota(places.cpus_in_mask));
    if (VALUE(KMP_SETTINGS).number)
        display(true, entries);
    if (VALUE(OMP_DISPLAY_ENV).number != FJOMP_DISPLAY_NOTHING)
        display(VALUE(OMP_DISPLAY_ENV).number == FJOMP_DISPLAY_VERBOSE, NULL);
    free(entries);
    errno = program_errno;
    fj_store(&ready, true, release);
}

const struct fjomp_settings *fjomp_settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (FJ_UNLIKELY(!fj_load(&ready, acquire)))
        pthread_once(&once, read_settings);
    return &settings;
}

static bool chooses_places(enum fjomp_variable variable)
{
    return variable == FJOMP_OMP_PLACES || variable == FJOMP_OMP_PROC_BIND ||
           variable == FJOMP_GOMP_CPU_AFFINITY || variable == FJOMP_KMP_AFFINITY ||
           variable == FJOMP_KMP_HW_SUBSET;
}

/* The calling task takes each initial value that is no longer as it was BEFORE. */
static void follow_changes(const struct fjomp_icvs *before)
{
#define FOLLOW(field)                         \
    if (settings.icvs.field != before->field) \
    fjomp_own_icvs()->field = settings.icvs.field
    FOLLOW(allocator);
    FOLLOW(threads);
    FOLLOW(thread_limit);
    FOLLOW(schedule);
    FOLLOW(chunk);
    FOLLOW(schedule_given);
    FOLLOW(default_device);
    FOLLOW(max_active_levels);
    FOLLOW(bind);
    FOLLOW(dynamic);
}

void fjomp_settings_apply(const char *entry)
{
    int program_errno = errno;
    fjomp_settings();
    unsigned stripe = fjomp_take_stripe(&settings), cpus = settings.cpus;
    struct fjomp_icvs before = settings.icvs;
    enum fjomp_variable variable = fjomp_override_variable(&requested, entry);
    if (chooses_places(variable) && !fjomp_has_bound_a_thread()) {
        places = fjomp_choose_places(&requested, false);
        cpus = fj_cpus_within_quota(places.cpus_in_mask);
    }
    settle(cpus);
    fj_backoff_set_patience(settings.wait_ns);
    fjomp_release_stripe(stripe);
    follow_changes(&before);
    if (variable == FJOMP_KMP_WARNINGS)
        fj_mute_warnings(!VALUE(KMP_WARNINGS).number);
    if (variable == FJOMP_KMP_SETTINGS && VALUE(KMP_SETTINGS).number)
        display(true, (char *[]){(char *)entry, NULL});
    errno = program_errno;
}

const struct fjomp_places *fjomp_places(void)
{
    fjomp_settings();
    return &places;
}

void fjomp_icvs_for_level(struct fjomp_icvs *icvs, unsigned level)
{
    if (level < VALUE(OMP_NUM_THREADS).count)
        icvs->threads = VALUE(OMP_NUM_THREADS).list[level];
    if (level < VALUE(OMP_PROC_BIND).count)
        icvs->bind = (unsigned char)VALUE(OMP_PROC_BIND).list[level];
}

void omp_display_env(int verbose)
{
    fjomp_settings();
    display(verbose, NULL);
}
