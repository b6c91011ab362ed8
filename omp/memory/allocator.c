/* Making allocators from traits, given by a program or by OMP_ALLOCATOR. Every memory space but
 * the managed one is the C library's heap, so the traits that only give hints have no effect. */
#include "omp/memory/allocator.h"

#include "libfj/base/fail.h"
#include "omp/routines.h"

#include <inttypes.h>
#include <stdlib.h>

#define NAMED(name) \
    {               \
#name, name \
    }
#define TRAIT(name)           \
    {                         \
#name, omp_atk_##name \
    }
#define VALUE(name)           \
    {                         \
#name, omp_atv_##name \
    }
#define END     \
    {           \
        NULL, 0 \
    }

const struct fj_word fjomp_predefined_allocators[] = {
    NAMED(omp_default_mem_alloc),
    NAMED(omp_large_cap_mem_alloc),
    NAMED(omp_const_mem_alloc),
    NAMED(omp_high_bw_mem_alloc),
    NAMED(omp_low_lat_mem_alloc),
    NAMED(omp_cgroup_mem_alloc),
    NAMED(omp_pteam_mem_alloc),
    NAMED(omp_thread_mem_alloc),
    {"ompx_gnu_pinned_mem_alloc", FJOMP_PINNED_ALLOCATOR},
    {"ompx_gnu_managed_mem_alloc", FJOMP_MANAGED_ALLOCATOR},
    END,
};

/* A space's own allocator has the next number. */
static const struct fj_word spaces[] = {
    NAMED(omp_default_mem_space),
    NAMED(omp_large_cap_mem_space),
    NAMED(omp_const_mem_space),
    NAMED(omp_high_bw_mem_space),
    NAMED(omp_low_lat_mem_space),
    {"ompx_gnu_managed_mem_space", FJOMP_MANAGED_SPACE},
    END,
};

static const struct fj_word keys[] = {
    TRAIT(sync_hint), TRAIT(alignment), TRAIT(access),
    TRAIT(pool_size), TRAIT(fallback),  TRAIT(pinned),
    TRAIT(partition), TRAIT(fb_data),   END,
};

/* For each key that takes words, those words. */
static const struct fj_word *const key_words[] = {
    [omp_atk_sync_hint] = (const struct fj_word[]){VALUE(contended), VALUE(uncontended),
                                                   VALUE(serialized), VALUE(private), END},
    [omp_atk_access] =
        (const struct fj_word[]){VALUE(all), VALUE(cgroup), VALUE(pteam), VALUE(thread), END},
    [omp_atk_fallback] = (const struct fj_word[]){VALUE(default_mem_fb), VALUE(null_fb),
                                                  VALUE(abort_fb), VALUE(allocator_fb), END},
    [omp_atk_pinned] =
        (const struct fj_word[]){{"true", omp_atv_true}, {"false", omp_atv_false}, END},
    [omp_atk_partition] = (const struct fj_word[]){VALUE(environment), VALUE(nearest),
                                                   VALUE(blocked), VALUE(interleaved), END},
};

static bool is_llvms_target(uintptr_t handle)
{
    return handle >= FJOMP_LLVM_FIRST_TARGET && handle <= FJOMP_LLVM_LAST_TARGET;
}

uintptr_t fjomp_space_allocator(uintptr_t space)
{
    if (space == FJOMP_LLVM_CGROUP_SPACE || *fj_word_name(spaces, (int64_t)space))
        return space + 1;
    if (space == FJOMP_LLVM_DEFAULT_SPACE)
        return omp_default_mem_alloc;
    return is_llvms_target(space) ? space : omp_null_allocator;
}

struct fjomp_allocator *fjomp_predefined_allocator(uintptr_t handle)
{
    static struct fjomp_allocator heap = {1, FJOMP_NO_POOL, .ordinary = true};
    static struct fjomp_allocator pinned = {1, FJOMP_NO_POOL, .fallback = omp_default_mem_alloc,
                                            .pinned = true};
    if (handle == FJOMP_PINNED_ALLOCATOR)
        return &pinned;
    /* With no device, the managed allocator always falls back to the heap. */
    if (handle > omp_thread_mem_alloc && handle != FJOMP_MANAGED_ALLOCATOR &&
        !is_llvms_target(handle))
        fj_fatal("%" PRIuPTR " is not an allocator", handle);
    return &heap;
}

/* The values of the traits, by key. */
struct traits {
    uintptr_t of[FJ_LENGTH(key_words)];
};

static const struct traits default_traits = {{
    [omp_atk_alignment] = 1,
    [omp_atk_pool_size] = FJOMP_NO_POOL,
    [omp_atk_fallback] = omp_atv_default_mem_fb,
}};

static bool set_trait(struct traits *traits, unsigned key, uintptr_t value)
{
    /* OpenMP 6.0, as LLVM's omp.h has it: six hints about devices, and a new number for `all`. */
    enum { PART_SIZE = 14, ALL = 19 };
    if ((key > omp_atk_partition && key <= PART_SIZE) || (key == omp_atk_access && value == ALL))
        return true;
    if (key < omp_atk_sync_hint || key >= FJ_LENGTH(key_words))
        return false;
    if (value == (uintptr_t)omp_atv_default) {
        traits->of[key] = default_traits.of[key];
        return true;
    }
    traits->of[key] = value;
    if (key == omp_atk_alignment)
        return __builtin_popcountl(value) == 1;
    return !key_words[key] || *fj_word_name(key_words[key], (int64_t)value);
}

static uintptr_t make_allocator(uintptr_t space, const struct traits *traits)
{
    uintptr_t policy = traits->of[omp_atk_fallback];
    uintptr_t fallback = policy == omp_atv_null_fb ? omp_null_allocator : omp_default_mem_alloc;
    if (policy == omp_atv_allocator_fb && traits->of[omp_atk_fb_data])
        fallback = traits->of[omp_atk_fb_data];
    struct fjomp_allocator *allocator = fj_allocate(sizeof *allocator);
    *allocator = (struct fjomp_allocator){
        .alignment = traits->of[omp_atk_alignment],
        .pool_size = traits->of[omp_atk_pool_size],
        .fallback = fallback,
        .aborts = policy == omp_atv_abort_fb,
        .pinned = traits->of[omp_atk_pinned] == omp_atv_true,
        .needs_device = space == FJOMP_MANAGED_SPACE,
    };
    allocator->ordinary =
        !allocator->needs_device && !allocator->pinned && allocator->pool_size == FJOMP_NO_POOL;
    return (uintptr_t)allocator;
}

omp_allocator_handle_t omp_init_allocator(omp_memspace_handle_t space, int count,
                                          const omp_alloctrait_t given[])
{
    struct traits traits = default_traits;
    if (!fjomp_space_allocator(space))
        return omp_null_allocator;
    for (int i = 0; i < count; i++)
        if (!set_trait(&traits, given[i].key, given[i].value))
            return omp_null_allocator;
    return make_allocator(space, &traits);
}

void omp_destroy_allocator(omp_allocator_handle_t handle)
{
    if ((uintptr_t)handle >= FJOMP_LOWEST_ADDRESS)
        free(fjomp_allocator_of(handle));
}

/* KEY=VALUE */
static bool scan_trait(const char **text, struct traits *traits)
{
    int64_t key;
    int64_t value;
    if (!fj_scan_word(text, keys, &key) || !fj_scan_char(text, '='))
        return false;
    const struct fj_word *words =
        key == omp_atk_fb_data ? fjomp_predefined_allocators : key_words[key];
    return (words ? fj_scan_word(text, words, &value)
                  : fj_scan_decimal(text, 1, INTPTR_MAX, &value)) &&
           set_trait(traits, (unsigned)key, (uintptr_t)value);
}

uintptr_t fjomp_parse_allocator(const char *text)
{
    struct traits traits = default_traits;
    int64_t named;
    if (fj_scan_word(&text, fjomp_predefined_allocators, &named))
        return fj_scan_end(text) ? (uintptr_t)named : omp_null_allocator;
    if (!fj_scan_word(&text, spaces, &named))
        return omp_null_allocator;
    if (fj_scan_end(text))
        return (uintptr_t)named + 1;
    bool valid = fj_scan_char(&text, ':') && scan_trait(&text, &traits);
    while (valid && fj_scan_char(&text, ','))
        valid = scan_trait(&text, &traits);
    return valid && fj_scan_end(text) ? make_allocator((uintptr_t)named, &traits)
                                      : omp_null_allocator;
}
