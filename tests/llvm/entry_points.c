/* libomp's entry points that clang never calls, or not in these ways, as Intel's compilers do. */
// test-ways: linked
#include "tests/harness/helpers.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>

#define CALLER void *, int
#define HERE NULL, 0

void __kmpc_fork_call(void *, int, void *, ...);
void __kmpc_fork_teams(void *, int, void *, ...);
void __kmpc_push_num_teams(CALLER, int, int);
void __kmpc_push_num_threads(CALLER, int);
int __kmpc_global_thread_num(void *);

#define TEN(n) n##0L, n##1L, n##2L, n##3L, n##4L, n##5L, n##6L, n##7L, n##8L, n##9L

static int argument_count;

static void take_arguments(const int *thread, const int *index, ...)
{
    __builtin_va_list rest;
    __builtin_va_start(rest, index);
    for (int i = 0; i < argument_count; i++)
        CHECK_EQ(__builtin_va_arg(rest, long), 10 + i);
    __builtin_va_end(rest);
    CHECK(*thread == __kmpc_global_thread_num(NULL) && *index == omp_get_thread_num());
    CHECK_EQ((uintptr_t)__builtin_frame_address(0) % 16, 0);
}

TEST_TEAMS(a_region_takes_any_number_of_arguments)
{
    for (argument_count = 0; argument_count <= 40; argument_count++)
        __kmpc_fork_call(NULL, argument_count, take_arguments, TEN(1), TEN(2), TEN(3), TEN(4));
}

TEST_TEAMS(global_numbers_differ)
{
    int numbers[MAX_TEAM];
#pragma omp parallel
    numbers[omp_get_thread_num()] = __kmpc_global_thread_num(NULL);
    CHECK_EQ(numbers[0], 0);
    for (int i = 0; i < tap_threads; i++)
        for (int j = 0; j < i; j++)
            CHECK(numbers[i] != numbers[j]);
}

enum { STATIC_CHUNKED = 33, STATIC, DYNAMIC, STATIC_SIMD = 45, RUNTIME_SIMD = 47, MOST = 100 };

static int visits[MOST], lasts;

static void check_visits(int count)
{
    for (int i = 0; i < MOST; i++)
        CHECK_EQ(visits[i], i < count);
    CHECK_EQ(lasts, count > 0);
    memset(visits, 0, sizeof visits);
    lasts = 0;
}

/* Steps through a chunk, and says whether it has the loop's last iteration. */
static bool visit(__int128 first, int step, int count, __int128 lower, __int128 upper)
{
    bool has_last = false;
    for (__int128 i = lower; step > 0 ? i <= upper : i >= upper; i += step) {
        int number = (int)((i - first) / step);
        if (number < count)
            BUMP(visits[number]);
        has_last |= number == count - 1;
    }
    return has_last;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define DEFINE_LOOPS(suffix, bound, distance)                                                    \
    void __kmpc_for_static_init_##suffix(CALLER, int, int *, bound *, bound *, distance *,       \
                                         distance, distance);                                    \
    void __kmpc_dispatch_init_##suffix(CALLER, int, bound, bound, distance, distance);           \
    int __kmpc_dispatch_next_##suffix(CALLER, int *, bound *, bound *, distance *);              \
                                                                                                 \
    static void static_loop_##suffix(int kind, bound first, int step, int count)                 \
    {                                                                                            \
        bound lower = first, upper = first + (count - 1) * step;                                 \
        distance stride;                                                                         \
        int is_last;                                                                             \
        bool has_last = false;                                                                   \
        __kmpc_for_static_init_##suffix(HERE, kind, &is_last, &lower, &upper, &stride, step, 4); \
        for (int turn = 0; turn < (kind == STATIC ? 1 : MOST); turn++)                           \
            has_last |= visit(first, step, count, lower + (__int128)turn * stride,               \
                              upper + (__int128)turn * stride);                                  \
        CHECK_EQ(is_last, has_last);                                                             \
        __atomic_fetch_add(&lasts, is_last, __ATOMIC_RELAXED);                                   \
    }                                                                                            \
                                                                                                 \
    static void dispatched_loop_##suffix(int kind, bound first, int step, int count)             \
    {                                                                                            \
        bound lower, upper;                                                                      \
        distance stride;                                                                         \
        __kmpc_dispatch_init_##suffix(HERE, kind, first, first + (count - 1) * step, step, 4);   \
        for (int is_last;                                                                        \
             __kmpc_dispatch_next_##suffix(HERE, &is_last, &lower, &upper, &stride);) {          \
            CHECK(stride == step && is_last == visit(first, step, count, lower, upper));         \
            __atomic_fetch_add(&lasts, is_last, __ATOMIC_RELAXED);                               \
        }                                                                                        \
    }                                                                                            \
                                                                                                 \
    static void check_loops_##suffix(bound first, int step, int count)                           \
    {                                                                                            \
        for (int kind = STATIC_CHUNKED; kind <= RUNTIME_SIMD; kind++) {                          \
            PRAGMA(omp parallel)                                                                 \
            dispatched_loop_##suffix(kind, first, step, count);                                  \
            check_visits(count);                                                                 \
            if (kind > STATIC && kind != STATIC_SIMD)                                            \
                continue;                                                                        \
            PRAGMA(omp parallel)                                                                 \
            static_loop_##suffix(kind, first, step, count);                                      \
            check_visits(count);                                                                 \
        }                                                                                        \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_LOOPS(4, int32_t, int32_t)
DEFINE_LOOPS(4u, uint32_t, int32_t)
DEFINE_LOOPS(8, int64_t, int64_t)
DEFINE_LOOPS(8u, uint64_t, int64_t)

/* Each crosses the value where the other signedness would wrap round. */
TEST_TEAMS(loops_of_every_type_and_schedule)
{
    static const int counts[] = {0, 1, 7, MOST}, steps[] = {1, -3};
    for (int i = 0; i < COUNT_OF(counts) * COUNT_OF(steps); i++) {
        int count = counts[i / 2], step = steps[i % 2];
        check_loops_4(-2 * step, step, count);
        check_loops_4u((uint32_t)INT32_MAX - 2 * step, step, count);
        check_loops_8(-2L * step, step, count);
        check_loops_8u((uint64_t)INT64_MAX - 2L * step, step, count);
    }
}

void __kmpc_dist_for_static_init_4(CALLER, int, int *, int *, int *, int *, int *, int, int);
void __kmpc_dist_dispatch_init_4(CALLER, int, int *, int, int, int, int);

static void distribute(int *thread, int *index, long count, long is_static)
{
    (void)thread, (void)index;
#pragma omp parallel num_threads(3)
    {
        int lower = 10, upper = 10 + 2 * ((int)count - 1), team_upper, stride, is_last,
            team_is_last;
        if (is_static) {
            __kmpc_dist_for_static_init_4(HERE, STATIC, &is_last, &lower, &upper, &team_upper,
                                          &stride, 2, 1);
            CHECK(upper <= team_upper && is_last == visit(10, 2, (int)count, lower, upper));
            __atomic_fetch_add(&lasts, is_last, __ATOMIC_RELAXED);
        } else {
            __kmpc_dist_dispatch_init_4(HERE, DYNAMIC, &team_is_last, lower, upper, 2, 1);
            while (__kmpc_dispatch_next_4(HERE, &is_last, &lower, &upper, &stride))
                if (visit(10, 2, (int)count, lower, upper) && CHECK(is_last && team_is_last))
                    BUMP(lasts);
        }
    }
}

TEST(loops_among_teams_and_their_members)
{
    for (long i = 0; i < 40; i++) {
        __kmpc_push_num_teams(HERE, 4, 3);
        __kmpc_fork_teams(NULL, 2, distribute, 1 + i / 2, i % 2);
        check_visits(1 + (int)i / 2);
    }
}

struct level {
    int type, variable_type, comparison, outer;
    int64_t lower[2], upper[2], step;
    uint64_t count;
};

enum { INT32 = 5, AT_MOST = 0, BELOW = 3, ABOVE };

int __kmpc_for_collapsed_init(CALLER, struct level *, struct level *, int, int *);
uint64_t __kmpc_process_loop_nest_rectang(CALLER, struct level *, int);
void __kmpc_calc_original_ivs_rectang(void *, uint64_t, struct level *, int64_t *, int);

/* for (i = -3; i < 9; i++) for (j = 0; j < i; j++), which has 36 iterations */
TEST_TEAMS(a_triangular_nest_is_divided_evenly)
{
#pragma omp parallel
    {
        struct level chunk[2], nest[] = {{INT32, INT32, BELOW, 0, {-3, 0}, {9, 0}, 1, 0},
                                         {INT32, INT32, BELOW, 0, {0, 0}, {0, 1}, 1, 0}};
        int is_last;
        if (__kmpc_for_collapsed_init(HERE, nest, chunk, 2, &is_last)) {
            int64_t first = chunk[0].lower[0] * (chunk[0].lower[0] - 1) / 2 + chunk[1].lower[0];
            int64_t last = chunk[0].upper[0] * (chunk[0].upper[0] - 1) / 2 + chunk[1].upper[0];
            CHECK(last - first <= 36 / tap_threads && is_last == visit(0, 1, 36, first, last));
            CHECK(nest[1].comparison == AT_MOST && nest[1].upper[0] == -1);
            __atomic_fetch_add(&lasts, is_last, __ATOMIC_RELAXED);
        }
    }
    check_visits(36);
}

TEST(a_rectangular_nest_is_numbered)
{
    struct level nest[] = {{INT32, INT32, ABOVE, 0, {4, 0}, {-5, 0}, -3, 0},
                           {INT32, INT32, AT_MOST, 0, {1, 0}, {7, 0}, 2, 0}};
    uint64_t number = 0;
    CHECK_EQ(__kmpc_process_loop_nest_rectang(HERE, nest, 2), 12);
    for (int i = 4; i > -5; i -= 3)
        for (int j = 1; j <= 7; j += 2) {
            int64_t point[2];
            __kmpc_calc_original_ivs_rectang(NULL, number++, nest, point, 2);
            CHECK(point[0] == i && point[1] == j);
        }
}

int __kmpc_sections_init(CALLER), __kmpc_next_section(CALLER, int), __kmpc_barrier_master(CALLER);
void __kmpc_end_sections(CALLER), __kmpc_end_barrier_master(CALLER);

TEST_TEAMS(sections_and_a_split_barrier)
{
    int rounds = 0;
#pragma omp parallel
    for (int count = 1; count < 6; count++) {
        __kmpc_sections_init(HERE);
        for (int section; (section = __kmpc_next_section(HERE, count)) < count;)
            BUMP(visits[section]);
        __kmpc_end_sections(HERE);
        if (__kmpc_barrier_master(HERE)) {
            lasts = 1;
            check_visits(count);
            rounds++;
            __kmpc_end_barrier_master(HERE);
        }
        CHECK_EQ(rounds, count);
    }
}

int __kmpc_reduce(CALLER, int, size_t, void *, void (*)(void *, void *), void *);
void __kmpc_end_reduce(CALLER, void *);

static void append(void *into, void *from)
{
    strncat(into, from, MAX_TEAM);
}

TEST_TEAMS(reductions_keep_the_members_in_order_and_end_in_a_barrier)
{
    static int name[8];
    char want[MAX_TEAM + 1] = "";
    for (int i = 0; i < tap_threads; i++)
        want[i] = (char)('0' + i);
    for (int round = 0; round < 20; round++) {
        char all[2 * MAX_TEAM + 1] = "";
#pragma omp parallel
        {
            char own[2 * MAX_TEAM] = {(char)('0' + omp_get_thread_num())};
            usleep(mix(round * MAX_TEAM + omp_get_thread_num()) % 100);
            if (__kmpc_reduce(HERE, 1, sizeof own, own, round % 2 ? append : NULL, name)) {
                append(all, own);
                __kmpc_end_reduce(HERE, name);
            }
            CHECK(!strcmp(all, want));
        }
    }
}

void *__kmpc_threadprivate_cached(CALLER, void *, size_t, void *);
void __kmpc_threadprivate_register(void *, void *, void *, void *, void *);

static long *instance(long *original)
{
    static void *cache;
    return __kmpc_threadprivate_cached(HERE, original, sizeof *original, &cache);
}

TEST_TEAMS_ALONE(threadprivate_copies_start_from_the_initial_value_and_last, "")
{
    static long variables[50] = {[1] = 7};
    for (int i = 0; i < COUNT_OF(variables); i++)
        CHECK(instance(&variables[i]) == &variables[i]);
    variables[1] = 8;
    for (long round = 0; round < 3; round++) {
#pragma omp parallel
        for (int i = 0, me = omp_get_thread_num(); i < COUNT_OF(variables); i++) {
            CHECK_EQ(*instance(&variables[i]), round * me + (i != 1 ? 0 : me ? 7 : 8));
            *instance(&variables[i]) += me;
        }
    }
}

static long object = 1, other = 5, destroyed;

static void *construct(long *copy)
{
    *copy = 42;
    return copy;
}

static void destroy(const long *copy)
{
    destroyed += *copy + *instance(&other);
}

static void *use_object(void *unused)
{
    CHECK_EQ(*instance(&object), 42);
    return unused;
}

TEST(threadprivate_objects_end_with_their_thread)
{
    pthread_t thread;
    __kmpc_threadprivate_register(NULL, &object, construct, NULL, destroy);
    CHECK_EQ(*instance(&object), 1);
    CHECK(!pthread_create(&thread, NULL, use_object, NULL) && !pthread_join(thread, NULL));
    CHECK_EQ(destroyed, 47);
}

struct task {
    void *shared, *routine;
    int part, value;
};

struct task *__kmpc_omp_task_alloc(CALLER, int, size_t, size_t, void *);
int __kmpc_omp_task(CALLER, struct task *);
void __kmpc_proxy_task_completed_ooo(struct task *);

static int proxy_stage;

static int run_proxy(int thread, struct task *task)
{
    (void)thread;
    CHECK_EQ(task->value, 9);
    return RAISE(proxy_stage);
}

static void *complete_proxy(void *task)
{
    AWAIT(PEEK(proxy_stage));
    nap(5);
    RAISE(proxy_stage);
    __kmpc_proxy_task_completed_ooo(task);
    return NULL;
}

TEST_TEAMS(a_proxy_task_lasts_until_it_is_completed)
{
    enum { TIED = 1, PROXY = 0x10 };
    pthread_t thread;
    proxy_stage = 0;
    ON_ONE_THREAD_OF_A_TEAM
    {
        struct task *task = __kmpc_omp_task_alloc(HERE, TIED | PROXY, sizeof *task, 0, run_proxy);
        task->value = 9;
        CHECK(!pthread_create(&thread, NULL, complete_proxy, task));
        __kmpc_omp_task(HERE, task);
#pragma omp taskwait
        CHECK_EQ(PEEK(proxy_stage), 2);
    }
    pthread_join(thread, NULL);
}

int kmp_get_blocktime(void), kmp_get_library(void), kmp_get_affinity_max_proc(void);
void kmp_set_blocktime(int), kmp_set_library(int), kmp_set_stacksize_s(size_t);
void kmp_set_defaults_(const char *, size_t), kmp_free(void *);
size_t kmp_get_stacksize_s(void);
void *kmp_aligned_malloc(size_t, size_t);

TEST_ALONE(intels_settings_take_effect, "OMP_NUM_THREADS=3")
{
    enum { SERIAL = 1, THROUGHPUT = 3, STACK = 24 << 20 };
    kmp_set_stacksize_s(STACK);
    kmp_set_blocktime(0);
    CHECK(kmp_get_stacksize_s() == STACK && kmp_get_blocktime() == 0);
#pragma omp parallel
    if (omp_get_thread_num() > 0) {
        pthread_attr_t attributes;
        size_t size;
        pthread_getattr_np(pthread_self(), &attributes);
        CHECK(!pthread_attr_getstacksize(&attributes, &size) && size >= STACK);
        pthread_attr_destroy(&attributes);
    }
    CHECK_EQ(kmp_get_library(), THROUGHPUT);
    kmp_set_library(SERIAL);
    CHECK(kmp_get_library() == SERIAL && omp_get_max_threads() == 1);
    kmp_set_library(THROUGHPUT);
    CHECK_EQ(omp_get_max_threads(), 3);
    kmp_set_defaults_("OMP_NUM_THREADS=5|OMP_DYNAMIC=trueXX", 34);
    CHECK(omp_get_max_threads() == 5 && omp_get_dynamic());
}

void kmp_create_affinity_mask(void **), kmp_destroy_affinity_mask(void **);
int kmp_set_affinity(void **), kmp_get_affinity(void **),
    kmp_set_thread_affinity_mask_initial(void);
int kmp_set_affinity_mask_proc(int, void **), kmp_get_affinity_mask_proc(int, void **);

TEST_ALONE(intels_masks_move_the_thread, "")
{
    int cpu = sched_getcpu(), cpus = own_cpus();
    void *mask, *seen;
    kmp_create_affinity_mask(&mask);
    kmp_create_affinity_mask(&seen);
    CHECK_EQ(kmp_set_affinity_mask_proc(kmp_get_affinity_max_proc(), &mask), -1);
    CHECK(!kmp_set_affinity_mask_proc(cpu, &mask) && !kmp_set_affinity(&mask));
    CHECK(own_cpus() == 1 && !kmp_get_affinity(&seen));
    for (int i = 0; i < kmp_get_affinity_max_proc(); i++)
        CHECK_EQ(kmp_get_affinity_mask_proc(i, &seen), i == cpu);
    CHECK(!kmp_set_thread_affinity_mask_initial() && own_cpus() == cpus);
    kmp_destroy_affinity_mask(&mask);
    kmp_destroy_affinity_mask(&seen);
}

TEST(intels_memory_is_aligned)
{
    void *memory = kmp_aligned_malloc(10, 4096);
    CHECK(memory && (uintptr_t)memory % 4096 == 0);
    kmp_free(memory);
    CHECK(!kmp_aligned_malloc(10, 24) && errno == EINVAL);
}
