/* libfj's fork/join API, for C11 and C++11. fj.hpp builds on it. fj(3) has the details.
 *
 *     FJ_TASK(long, fib, int, n)
 *     {
 *         if (n < 2)
 *             return n;
 *         fj_handle(fib) left = fj_fork(fib, n - 1);
 *         long right = fib(n - 2);
 *         return fj_join(fib, left) + right;
 *     }
 *
 * A function here that returns int returns 0 or an error code: an errno value, or a task's own. */
#ifndef FJ_H
#define FJ_H

#include <stddef.h>
#include <stdint.h>
#ifndef __cplusplus
#include <stdbool.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct fj_pool fj_pool;
typedef struct fj_future fj_future;

/* Typed tasks. These run in the pool of the calling thread, or else in the common pool. */

/* FJ_TASK(TYPE, NAME, TYPE1, NAME1, ...) and FJ_ACTION(NAME, TYPE1, NAME1, ...) begin a static
 * function that can be forked as well as called. It has up to eight parameters. */
#define FJ_TASK(type, ...) FJ_BEGIN_(static inline, type, type, FJ_KEEP_, __VA_ARGS__)
#define FJ_ACTION(...) FJ_BEGIN_(static inline, void, char, FJ_DROP_, __VA_ARGS__)

/* For a task that several files use: declare it in a header, and begin its one definition with the
 * same arguments. */
#define FJ_DECLARE_TASK(type, ...) FJ_DECLARE_(extern, type, type, FJ_KEEP_, __VA_ARGS__)
#define FJ_DECLARE_ACTION(...) FJ_DECLARE_(extern, void, char, FJ_DROP_, __VA_ARGS__)
#define FJ_DEFINE_TASK(type, ...) FJ_SHARED_ FJ_PROTOTYPE_(type, __VA_ARGS__)
#define FJ_DEFINE_ACTION(...) FJ_SHARED_ FJ_PROTOTYPE_(void, __VA_ARGS__)

/* fj_fork(NAME, ARGUMENTS...) starts a call, which may run at once, and gives its handle. The task
 * that forked it joins it, and gets its result. If it failed, the joiner has now failed too. */
#define fj_handle(name) struct name##_fj_handle
#define fj_fork(...) FJ_CALL_(_fj_fork, __VA_ARGS__, 0)
#define fj_join(name, handle) name##_fj_join(&(handle))

/* fj_spawn(NAME, ARGUMENTS...) starts a call that is never joined. Its error goes to the innermost
 * group, or else to the pool's handler. */
#define fj_spawn(...) FJ_CALL_(_fj_spawn, __VA_ARGS__, 0)

/* fj_invoke(POOL, NAME, ARGUMENTS...) makes the call in POOL, and ends as a join does. */
#define fj_invoke(pool, ...) FJ_CALL_(_fj_invoke, __VA_ARGS__, pool)

/* Errors. The running task keeps its first one, and passes it on when it returns. */

void fj_fail(int error);
int fj_error(void);
int fj_catch(void); /* returns the error, and clears it */

/* Groups. The end waits for all that was forked or spawned inside, and returns the first error. */

enum fj_group_policy { FJ_RUN_ALL, FJ_CANCEL_ON_ERROR };

void fj_group_begin(enum fj_group_policy policy);
int fj_group_end(void);
int fj_cancel(void); /* the innermost group, loop or future: its tasks no longer start */
bool fj_cancelled(void);

/* Between these two the running task may block, and a spare thread takes its place. */
void fj_blocking_begin(void);
int fj_blocking_end(void);

/* Algorithms. They choose their own grain, and run where typed tasks do. */

/* Calls BODY on pieces that together cover FIRST to END - 1. */
int fj_for(size_t first, size_t end, void (*body)(size_t first, size_t end, void *argument),
           void *argument);

/* *TOTAL, of SIZE bytes, holds the identity at first. FOLD adds a piece to a copy of it, and
 * COMBINE adds each copy to *TOTAL, from left to right. */
int fj_reduce(size_t first, size_t end, void *total, size_t size,
              void (*fold)(void *part, size_t first, size_t end, void *argument),
              void (*combine)(void *total, void *part, void *argument), void *argument);

/* As qsort_r, and stable. */
int fj_sort(void *base, size_t count, size_t size,
            int (*compare)(const void *a, const void *b, void *argument), void *argument);

/* Pools. */

#define FJ_UNTIMED 1e18 /* seconds */

struct fj_pool_options { /* zero gives each default */
    int threads;         /* the parallelism; by default the usable CPUs */
    int spare_threads;   /* the most that may stand in for blocked ones: 256, or none if negative */
    bool fifo;           /* a thread runs its spawned tasks oldest first, and never at once */
    const char *name;    /* threads are called NAME-0, NAME-1 and so on */
    size_t stack_size;
    void (*on_start)(int thread, void *context); /* each thread calls these itself */
    void (*on_exit)(int thread, void *context);
    void *context;
};

struct fj_pool_stats {
    int parallelism;
    int threads; /* started and not yet gone, spare ones included */
    int active;  /* those that are in a task */
    int running; /* those of them that are not blocked */
    bool fifo, shut_down, terminated;
    uint64_t queued_tasks, queued_submissions, steals;
};

/* ARGUMENT is that of the submission that failed, or NULL for a typed task. */
typedef void fj_error_handler(int error, void *argument, void *context);

fj_pool *fj_common_pool(void);
fj_pool *fj_current_pool(void); /* where the caller's forks go */
int fj_pool_create(fj_pool **pool, const struct fj_pool_options *options);
int fj_pool_on_error(fj_pool *pool, fj_error_handler *handler, void *context);
int fj_pool_get_stats(fj_pool *pool, struct fj_pool_stats *stats);
int fj_pool_shutdown(fj_pool *pool);
int fj_pool_shutdown_now(fj_pool *pool);
int fj_pool_await_quiescence(fj_pool *pool, double seconds);
int fj_pool_await_termination(fj_pool *pool, double seconds);
int fj_pool_destroy(fj_pool *pool); /* shuts it down and waits, first */

/* Submissions, from any thread. They never run at once. Release each future when done with it. */

int fj_execute(fj_pool *pool, void (*action)(void *argument), void *argument);
int fj_submit(fj_pool *pool, void *(*function)(void *argument), void *argument, fj_future **future);
int fj_submit_after(fj_pool *pool, fj_future *earlier,
                    void *(*function)(void *result, int error, void *argument), void *argument,
                    fj_future **future);

int fj_future_wait(fj_future *future, double seconds); /* 0 seconds polls */
int fj_future_get(fj_future *future, void **result);   /* waits, and returns the task's error */
int fj_future_cancel(fj_future *future);
void fj_future_release(fj_future *future);

/* The rest is how the macros work. Programs do not name it, but it is part of the library's ABI. */

struct fj_abi_kind {
    void (*run)(void *arguments, void *value);
    size_t arguments_size, value_size;
};

struct fj_abi_pending; /* a fork that was not a plain call, or that failed */

/* It lies FJ_ABI_GUARD_OFFSET past where fj_self points. */
struct fj_abi_guard {
    uintptr_t floor; /* a fork runs at once if the stack is above this */
    int error;       /* of the running task */
    unsigned begun;  /* not 0 if it has a group or a blocking stretch to end */
};

enum { FJ_ABI_GUARD_OFFSET = 8, FJ_ABI_ALIGNMENT = 32 };

#ifndef FJ_THREAD_H
extern __thread struct fj_thread *fj_self __attribute__((tls_model("initial-exec")));
#endif

/* NULL tells the caller to make the call itself. Release 0.1 knew it as fj_abi_fork. */
struct fj_abi_pending *fj_abi_defer(const struct fj_abi_kind *kind, void *arguments);
struct fj_abi_pending *fj_abi_failed(void);
void fj_abi_join(struct fj_abi_pending *handle, void *value);
void fj_abi_spawn(const struct fj_abi_kind *kind, void *arguments);
void fj_abi_invoke(fj_pool *pool, const struct fj_abi_kind *kind, void *arguments, void *value);

/* For fj.hpp: closures that are awaited and cancelled together. The first two fields start as 0. */
struct fj_abi_set {
    unsigned state; /* atomic; the bits above the library's are fj.hpp's */
    uint32_t lock;
    void *group; /* while it is open */
};

enum { FJ_ABI_SET_OPEN = 1, FJ_ABI_SET_CANCELLED = 2 };

struct fj_abi_closure {
    void (*move)(void *to, void *from);
    void (*run)(void *closure, bool is_cancelled);
    void (*destroy)(void *closure); /* that was moved */
    size_t size;
};

/* Whether a fork is to be a plain call, when the guard has not said so. */
bool fj_abi_should_inline(void);
void fj_abi_set_add(struct fj_abi_set *set, const struct fj_abi_closure *kind, void *closure);
void fj_abi_set_call(struct fj_abi_set *set, const struct fj_abi_closure *kind, void *closure);
void fj_abi_set_cancel(struct fj_abi_set *set);
int fj_abi_set_wait(struct fj_abi_set *set); /* closes it, or returns EPERM */

/* Aligned to FJ_ABI_ALIGNMENT. Any thread may free it. */
void *fj_abi_allocate(size_t size);
void fj_abi_free(void *memory, size_t size);

/* As fj_submit_after, but EARLIER may be NULL. Unless it fails, DISPOSE gets ARGUMENT in the end.
 */
int fj_abi_submit(fj_pool *pool, fj_future *earlier,
                  void *(*function)(void *result, int error, void *argument),
                  void (*dispose)(void *argument), void *argument, fj_future **future);

#pragma GCC visibility pop

#define FJ_INLINE_ static inline __attribute__((always_inline, unused))
#define FJ_OUTLINE_ static __attribute__((noinline, unused))

/* In C this is still an external definition, but GCC will unroll it. clang would warn. */
#if defined(__cplusplus) || defined(__clang__)
#define FJ_SHARED_
#else
#define FJ_SHARED_ extern inline
#endif

#ifdef __cplusplus
#define FJ_CAST_(type, pointer) reinterpret_cast<type>(pointer)
#define FJ_NOEXCEPT_ noexcept
#define FJ_NULL_ nullptr
#define FJ_ZEROED_(variable) variable = {}
#define FJ_REQUIRE_(type)                                                             \
    static_assert(__is_trivially_copyable(type) && alignof(type) <= FJ_ABI_ALIGNMENT, \
                  "a task's values must be trivially copyable, and aligned to at most 32")
#else
#define FJ_CAST_(type, pointer) ((type)(pointer))
#define FJ_NOEXCEPT_
#define FJ_NULL_ NULL
#define FJ_ZEROED_(variable) variable = {0}
#define FJ_REQUIRE_(type) \
    _Static_assert(_Alignof(type) <= FJ_ABI_ALIGNMENT, "a task's values align to at most 32")
#endif

/* Compilers unroll a recursive task only while it is small, so each load here counts. */
FJ_INLINE_ struct fj_abi_guard *fj_abi_own_guard(void)
{
    void *guard = FJ_CAST_(char *, fj_self) + FJ_ABI_GUARD_OFFSET;
    return FJ_CAST_(struct fj_abi_guard *, guard);
}

/* Or has left something open. */
FJ_INLINE_ bool fj_abi_has_failed(void)
{
    uint64_t both; /* `error` and `begun` in one load */
    __builtin_memcpy(&both,
                     FJ_CAST_(char *, fj_abi_own_guard()) + offsetof(struct fj_abi_guard, error),
                     sizeof both);
    return both != 0;
}

FJ_INLINE_ bool fj_abi_may_inline(void)
{
    return FJ_CAST_(uintptr_t, __builtin_dwarf_cfa()) >
           __atomic_load_n(&fj_abi_own_guard()->floor, __ATOMIC_RELAXED);
}

#ifdef __cplusplus
}
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators
/* clang-format off */

/* FJ_EACH_(ITEM, BETWEEN, NONE, NAME, TYPE1, NAME1, ...) applies ITEM to each pair. */
#define FJ_EACH_(item, between, none, ...)                                                        \
    FJ_PICK_(__VA_ARGS__, FJ_8_, FJ_ODD_, FJ_7_, FJ_ODD_, FJ_6_, FJ_ODD_, FJ_5_, FJ_ODD_, FJ_4_,  \
             FJ_ODD_, FJ_3_, FJ_ODD_, FJ_2_, FJ_ODD_, FJ_1_, FJ_ODD_, FJ_0_, )                    \
            (item, between, none, __VA_ARGS__, )
#define FJ_ODD_(...) _Pragma("GCC error \"write each parameter of a task as TYPE, NAME\"")
#define FJ_PICK_(name, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, picked, ...) picked
#define FJ_0_(item, between, none, ...) none
#define FJ_1_(item, between, none, name, t, n, ...) item(t, n)
#define FJ_2_(i, b, z, name, t, n, ...) i(t, n) b() FJ_1_(i, b, z, name, __VA_ARGS__)
#define FJ_3_(i, b, z, name, t, n, ...) i(t, n) b() FJ_2_(i, b, z, name, __VA_ARGS__)
#define FJ_4_(i, b, z, name, t, n, ...) i(t, n) b() FJ_3_(i, b, z, name, __VA_ARGS__)
#define FJ_5_(i, b, z, name, t, n, ...) i(t, n) b() FJ_4_(i, b, z, name, __VA_ARGS__)
#define FJ_6_(i, b, z, name, t, n, ...) i(t, n) b() FJ_5_(i, b, z, name, __VA_ARGS__)
#define FJ_7_(i, b, z, name, t, n, ...) i(t, n) b() FJ_6_(i, b, z, name, __VA_ARGS__)
#define FJ_8_(i, b, z, name, t, n, ...) i(t, n) b() FJ_7_(i, b, z, name, __VA_ARGS__)

#define FJ_COMMA_() ,
#define FJ_SPACE_()
#define FJ_PARAMETER_(type, name) type name
#define FJ_LEADING_PARAMETER_(type, name) type name,
#define FJ_MEMBER_(type, name) type name;
#define FJ_NAME_(type, name) name
#define FJ_LEADING_NAME_(type, name) name,
#define FJ_STORED_(type, name) fj_from->name
#define FJ_LIST_(item, ...) FJ_EACH_(item, FJ_COMMA_, , __VA_ARGS__)
#define FJ_ALL_(item, ...) FJ_EACH_(item, FJ_SPACE_, , __VA_ARGS__)
#define FJ_FIRST_(first, ...) first
#define FJ_CALL_(suffix, name, ...) name##suffix(__VA_ARGS__)

/* An action gets a dummy value, so that one definition serves both kinds of task. */
#define FJ_KEEP_STORE(place, call) place = call
#define FJ_KEEP_RETURN(value) return value
#define FJ_DROP_STORE(place, call) call, place = 0
#define FJ_DROP_RETURN(value) (void)value

#define FJ_PROTOTYPE_(result, ...)                                                                \
    result FJ_FIRST_(__VA_ARGS__, 0)(FJ_EACH_(FJ_PARAMETER_, FJ_COMMA_, void, __VA_ARGS__))
#define FJ_BEGIN_(linkage, result, type, use, ...)                                                \
    FJ_DECLARE_(linkage, result, type, use, __VA_ARGS__);                                         \
    linkage FJ_PROTOTYPE_(result, __VA_ARGS__)

/* The functions that are not inlined take and give values in registers. So a handle's address never
 * escapes, and the compiler sees that a fork that ran at once has nothing to join. */
#define FJ_DECLARE_(linkage, result, type, use, ...)                                              \
    FJ_EXPAND_(linkage, result, type, use, FJ_FIRST_(__VA_ARGS__, 0), __VA_ARGS__)
#define FJ_EXPAND_(...) FJ_DECLARE_NAMED_(__VA_ARGS__)
#define FJ_DECLARE_NAMED_(linkage, result, type, use, name, ...)                                  \
    linkage FJ_PROTOTYPE_(result, __VA_ARGS__);                                                   \
    struct name##_fj_arguments { FJ_ALL_(FJ_MEMBER_, __VA_ARGS__) char fj_end; };                 \
    struct name##_fj_handle { struct fj_abi_pending *pending; type value; };                      \
    FJ_REQUIRE_(struct name##_fj_arguments);                                                      \
    static void name##_fj_run(void *fj_arguments, void *fj_value) FJ_NOEXCEPT_                    \
    {                                                                                             \
        struct name##_fj_arguments *fj_from =                                                     \
            FJ_CAST_(struct name##_fj_arguments *, fj_arguments);                                 \
        (void)fj_from;                                                                            \
        use##STORE(*FJ_CAST_(type *, fj_value), name(FJ_LIST_(FJ_STORED_, __VA_ARGS__)));         \
    }                                                                                             \
    static const struct fj_abi_kind name##_fj_kind = {                                            \
        name##_fj_run, sizeof(struct name##_fj_arguments), sizeof(type)};                         \
    FJ_OUTLINE_ struct fj_abi_pending *name##_fj_defer(                                           \
        FJ_EACH_(FJ_PARAMETER_, FJ_COMMA_, void, __VA_ARGS__))                                    \
    {                                                                                             \
        struct name##_fj_arguments fj_arguments = {FJ_ALL_(FJ_LEADING_NAME_, __VA_ARGS__) 0};     \
        return fj_abi_defer(&name##_fj_kind, &fj_arguments);                                      \
    }                                                                                             \
    FJ_OUTLINE_ type name##_fj_await(struct fj_abi_pending *fj_pending, type fj_value)            \
    {                                                                                             \
        fj_abi_join(fj_pending, &fj_value);                                                       \
        return fj_value;                                                                          \
    }                                                                                             \
    FJ_INLINE_ __attribute__((warn_unused_result)) struct name##_fj_handle name##_fj_fork(        \
        FJ_ALL_(FJ_LEADING_PARAMETER_, __VA_ARGS__) int fj_end) FJ_NOEXCEPT_                      \
    {                                                                                             \
        struct name##_fj_handle FJ_ZEROED_(fj_made);                                              \
        (void)fj_end;                                                                             \
        if (__builtin_expect(!fj_abi_may_inline(), 0) &&                                          \
            (fj_made.pending = name##_fj_defer(FJ_LIST_(FJ_NAME_, __VA_ARGS__))) != FJ_NULL_)     \
            return fj_made;                                                                       \
        use##STORE(fj_made.value, name(FJ_LIST_(FJ_NAME_, __VA_ARGS__)));                         \
        if (__builtin_expect(fj_abi_has_failed(), 0))                                             \
            fj_made.pending = fj_abi_failed();                                                    \
        return fj_made;                                                                           \
    }                                                                                             \
    FJ_INLINE_ result name##_fj_join(struct name##_fj_handle *fj_made)                            \
    {                                                                                             \
        if (__builtin_expect(fj_made->pending != FJ_NULL_, 0)) {                                  \
            fj_made->value = name##_fj_await(fj_made->pending, fj_made->value);                   \
            fj_made->pending = FJ_NULL_;                                                          \
        }                                                                                         \
        use##RETURN(fj_made->value);                                                              \
    }                                                                                             \
    FJ_INLINE_ void name##_fj_spawn(FJ_ALL_(FJ_LEADING_PARAMETER_, __VA_ARGS__) char fj_end)      \
    {                                                                                             \
        struct name##_fj_arguments fj_arguments = {FJ_ALL_(FJ_LEADING_NAME_, __VA_ARGS__) fj_end};\
        fj_abi_spawn(&name##_fj_kind, &fj_arguments);                                             \
    }                                                                                             \
    FJ_INLINE_ result name##_fj_invoke(FJ_ALL_(FJ_LEADING_PARAMETER_, __VA_ARGS__) fj_pool *fj_in)\
    {                                                                                             \
        struct name##_fj_arguments fj_arguments = {FJ_ALL_(FJ_LEADING_NAME_, __VA_ARGS__) 0};     \
        struct name##_fj_handle FJ_ZEROED_(fj_made);                                              \
        fj_abi_invoke(fj_in, &name##_fj_kind, &fj_arguments, &fj_made.value);                     \
        use##RETURN(fj_made.value);                                                               \
    }                                                                                             \
    FJ_REQUIRE_(struct name##_fj_handle)

/* clang-format on */
// NOLINTEND(bugprone-macro-parentheses)

#endif
