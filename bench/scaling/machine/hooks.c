/* What instrumented code calls: ThreadSanitizer's hooks, and those of builtins.h. A hook's last
 * arguments are left out where the model has no use for them. */
#include "bench/scaling/builtins.h"
#include "bench/scaling/machine/machine.h"

enum { VECTOR_BYTES = 32, POLLING_ACCESSES = 24, TICKS_A_NS = 3 };

/* Spinning is most of what a run costs, and finds no faults. */
enum { CHAOTIC_PAUSE_NS = 200 };

void machine_pause(void)
{
    if (!self)
        return;
    spend(about(machine.chaotic ? CHAOTIC_PAUSE_NS : PAUSE_NS));
    self->polling = POLLING_ACCESSES;
}

unsigned long long machine_ticks(void)
{
    if (!self)
        return 0;
    spend(CLOCK_NS / 2);
    return self->now * TICKS_A_NS;
}

void machine_prefetch(const void *address)
{
    prefetch(address);
}

void __tsan_init(void)
{
}

void __tsan_func_entry(void)
{
    if (self)
        self->now += CALL_NS;
}

void __tsan_func_exit(void)
{
}

void __tsan_vptr_update(void **address)
{
    store(address);
}

void __tsan_read_range(const char *start, size_t size)
{
    for (size_t i = 0; i < size; i += VECTOR_BYTES)
        load(start + i);
}

void __tsan_write_range(const char *start, size_t size)
{
    for (size_t i = 0; i < size; i += VECTOR_BYTES)
        store(start + i);
}

void __tsan_atomic_thread_fence(int order)
{
    if (self && order == __ATOMIC_SEQ_CST) {
        fence();
        spend(2 * ATOMIC_NS);
    }
}

void __tsan_atomic_signal_fence(void)
{
}

#define PLAIN(bytes)                              \
    void __tsan_read##bytes(const void *address)  \
    {                                             \
        load(address);                            \
    }                                             \
    void __tsan_write##bytes(const void *address) \
    {                                             \
        store(address);                           \
    }

PLAIN(1)
PLAIN(2)
PLAIN(4)
PLAIN(8)
PLAIN(16)

static inline bool in_chaos(void)
{
    return machine.chaotic && self;
}

static inline void *as_seen(const void *address, size_t size)
{
    return in_chaos() ? visible_copy(address, size) : (void *)address;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define FETCH(bits, T, name, result)                    \
    T __tsan_atomic##bits##_##name(T *address, T value) \
    {                                                   \
        modify(address);                                \
        address = as_seen(address, sizeof value);       \
        T old = *address;                               \
        *address = result;                              \
        return old;                                     \
    }

#define COMPARE_EXCHANGE(bits, T, strength)                                                  \
    bool __tsan_atomic##bits##_compare_exchange_##strength(T *address, T *expected, T value) \
    {                                                                                        \
        modify(address);                                                                     \
        address = as_seen(address, sizeof value);                                            \
        bool equal = *address == *expected;                                                  \
        if (equal)                                                                           \
            *address = value;                                                                \
        else                                                                                 \
            *expected = *address;                                                            \
        return equal;                                                                        \
    }

#define ATOMICS(bits, T)                                             \
    T __tsan_atomic##bits##_load(const T *address)                   \
    {                                                                \
        if (in_chaos())                                              \
            maybe_stall();                                           \
        load(address);                                               \
        return *(T *)as_seen(address, sizeof(T));                    \
    }                                                                \
    void __tsan_atomic##bits##_store(T *address, T value, int order) \
    {                                                                \
        (order == __ATOMIC_SEQ_CST ? modify : store)(address);       \
        if (order != __ATOMIC_SEQ_CST && in_chaos()) {               \
            maybe_stall();                                           \
            hide_store(address, sizeof value);                       \
        }                                                            \
        *(T *)as_seen(address, sizeof value) = value;                \
    }                                                                \
    FETCH(bits, T, exchange, value)                                  \
    FETCH(bits, T, fetch_add, old + value)                           \
    FETCH(bits, T, fetch_sub, old - value)                           \
    FETCH(bits, T, fetch_and, (old & value))                         \
    FETCH(bits, T, fetch_or, old | value)                            \
    FETCH(bits, T, fetch_xor, old ^ value)                           \
    COMPARE_EXCHANGE(bits, T, strong)                                \
    COMPARE_EXCHANGE(bits, T, weak)
// NOLINTEND(bugprone-macro-parentheses)

ATOMICS(8, uint8_t)
ATOMICS(16, uint16_t)
ATOMICS(32, uint32_t)
ATOMICS(64, uint64_t)
ATOMICS(128, unsigned __int128)
