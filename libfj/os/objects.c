#include "libfj/os/objects.h"

#include "libfj/base/atfork.h"

#include <sched.h>
#include <string.h>

enum { VERSION_INDEX = 0x7fff, WORD_BITS = 8 * sizeof(ElfW(Addr)) };

#if __ELF_NATIVE_CLASS == 64
#define SYMBOL_OF ELF64_R_SYM
#else
#define SYMBOL_OF ELF32_R_SYM
#endif

/* 0 if there is no such entry. */
static uintptr_t value_of(const struct fj_object *object, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = object->dynamic; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader has added the base to some of these addresses, depending on the tag and processor. */
static const void *table_of(const struct fj_object *object, ElfW(Sxword) tag)
{
    uintptr_t address = value_of(object, tag);
    bool is_absolute = !address || (address >= object->start && address < object->end);
    return (const void *)(is_absolute ? address : object->base + address);
}

static const void *after(const void *record, size_t offset)
{
    return offset ? (const char *)record + offset : NULL;
}

struct search {
    fj_object_test *test;
    const void *context;
    struct fj_object *found;
    unsigned index;
};

static int visit(struct dl_phdr_info *info, FJ_UNUSED size_t size, void *data)
{
    struct search *search = data;
    struct fj_object object = {info->dlpi_name, search->index++, info->dlpi_addr,
                               .start = UINTPTR_MAX};
    for (unsigned i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t start = object.base + segment->p_vaddr;
        if (segment->p_type == PT_DYNAMIC)
            object.dynamic = (const void *)start;
        if (segment->p_type == PT_LOAD) {
            object.start = FJ_MIN(object.start, start);
            object.end = FJ_MAX(object.end, start + segment->p_memsz);
        }
    }
    if (!object.dynamic)
        return false;
    object.strings = table_of(&object, DT_STRTAB);
    object.symbols = table_of(&object, DT_SYMTAB);
    object.versions = table_of(&object, DT_VERSYM);
    if (!search->test(&object, search->context))
        return false;
    if (search->found)
        *search->found = object;
    return true;
}

/* A child of fork() inherits the loader's lock as it was, and would then hang in its first search
 * or dlopen. So a fork waits until no thread is searching, and holds the count at FORKING. */
enum { FORKING = -1 };
static _Atomic int searches;

static void hold_searches(void)
{
    for (int none = 0; !fj_cas(&searches, &none, FORKING, acquire, relaxed); none = 0)
        sched_yield();
}

static void allow_searches(void)
{
    fj_store(&searches, 0, release);
}

/* Early, so that the other handlers run outside these. */
__attribute__((constructor(101))) static void watch_forks(void)
{
    static struct fj_fork_handler handler = {
        .prepare = hold_searches, .parent = allow_searches, .child = allow_searches};
    fj_on_fork(&handler);
}

static bool walk(int (*visitor)(struct dl_phdr_info *, size_t, void *), void *data)
{
    if (fj_is_forking())
        return dl_iterate_phdr(visitor, data);
    for (int seen; (seen = fj_load(&searches, relaxed)) == FORKING ||
                   !fj_cas(&searches, &seen, seen + 1, acquire, relaxed);)
        sched_yield();
    bool stopped = dl_iterate_phdr(visitor, data);
    fj_sub(&searches, 1, release);
    return stopped;
}

bool fj_find_object(fj_object_test *test, const void *context, struct fj_object *found)
{
    return walk(visit, &(struct search){test, context, found, 0});
}

static bool contains(const struct fj_object *object, const void *address)
{
    return (uintptr_t)address >= object->start && (uintptr_t)address < object->end;
}

bool fj_find_object_at(const void *address, struct fj_object *found)
{
    return fj_find_object(contains, address, found);
}

static int read_generation(struct dl_phdr_info *info, FJ_UNUSED size_t size, void *generation)
{
    *(uint64_t *)generation = info->dlpi_adds;
    return true;
}

uint64_t fj_objects_generation(void)
{
    uint64_t generation = 0;
    walk(read_generation, &generation);
    return generation;
}

const char *fj_object_name(const struct fj_object *object)
{
    return basename(object->path);
}

bool fj_object_is_filter(const struct fj_object *object)
{
    return value_of(object, DT_FILTER);
}

static bool needs(const struct fj_object *object, const char *name, bool whole)
{
    size_t length = strlen(name) + whole;
    for (const ElfW(Dyn) *entry = object->dynamic; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED &&
            strncmp(basename(object->strings + entry->d_un.d_val), name, length) == 0)
            return true;
    return false;
}

bool fj_object_needs(const struct fj_object *object, const struct fj_object *library)
{
    uintptr_t soname = value_of(library, DT_SONAME);
    return needs(object, fj_object_name(library), true) ||
           (soname && needs(object, library->strings + soname, true));
}

bool fj_object_needs_prefix(const struct fj_object *object, const char *prefix)
{
    return needs(object, prefix, false);
}

/* NULL for a symbol with no version. */
static const char *version_of(const struct fj_object *object, size_t symbol)
{
    unsigned index = object->versions ? object->versions[symbol] & VERSION_INDEX : 0;
    if (index <= VER_NDX_GLOBAL)
        return NULL;
    for (const ElfW(Verdef) *own = table_of(object, DT_VERDEF); own; own = after(own, own->vd_next))
        if (own->vd_ndx == index)
            return object->strings + ((const ElfW(Verdaux) *)after(own, own->vd_aux))->vda_name;
    for (const ElfW(Verneed) *file = table_of(object, DT_VERNEED); file;
         file = after(file, file->vn_next))
        for (const ElfW(Vernaux) *at = after(file, file->vn_aux); at; at = after(at, at->vna_next))
            if (at->vna_other == index)
                return object->strings + at->vna_name;
    return NULL;
}

static bool defines(const struct fj_object *object, size_t index, struct fj_symbol wanted)
{
    const ElfW(Sym) *symbol = &object->symbols[index];
    if (symbol->st_shndx == SHN_UNDEF ||
        strcmp(object->strings + symbol->st_name, wanted.name) != 0)
        return false;
    const char *version = wanted.version ? version_of(object, index) : NULL;
    return !version || strcmp(version, wanted.version) == 0;
}

/* These two return the symbol's index, or 0. */

static size_t search_gnu_table(const struct fj_object *object, const uint32_t *table,
                               struct fj_symbol wanted)
{
    uint32_t hash = 5381;
    for (const char *letter = wanted.name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    uint32_t bucket_count = table[0], first_symbol = table[1], bloom_words = table[2];
    const uint32_t *buckets = table + 4 + (size_t)bloom_words * (WORD_BITS / 32);
    const uint32_t *hashes = buckets + bucket_count;
    for (size_t index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
        uint32_t entry = hashes[index - first_symbol]; /* the low bit ends a chain */
        if ((entry | 1) == (hash | 1) && defines(object, index, wanted))
            return index;
        if (entry & 1)
            break;
    }
    return 0;
}

static size_t search_system_v_table(const struct fj_object *object, const Elf_Symndx *table,
                                    struct fj_symbol wanted)
{
    uint32_t hash = 0;
    for (const char *letter = wanted.name; *letter; letter++) {
        hash = (hash << 4) + (unsigned char)*letter;
        hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
    const Elf_Symndx *buckets = table + 2, *chains = buckets + table[0];
    size_t index = table[0] ? buckets[hash % table[0]] : 0;
    while (index && !defines(object, index, wanted))
        index = chains[index];
    return index;
}

void *fj_object_lookup(const struct fj_object *object, struct fj_symbol symbol)
{
    const void *gnu = table_of(object, DT_GNU_HASH);
    const void *system_v = gnu ? NULL : table_of(object, DT_HASH);
    size_t index = gnu        ? search_gnu_table(object, gnu, symbol)
                   : system_v ? search_system_v_table(object, system_v, symbol)
                              : 0;
    return index ? (void *)(object->base + object->symbols[index].st_value) : NULL;
}

static bool has_prefix(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++) {
        size_t length = 0;
        while ((*prefixes)[length] && (*prefixes)[length] == name[length])
            length++;
        if (!(*prefixes)[length])
            return true;
    }
    return false;
}

static bool matches(const struct fj_object *object, size_t index, bool own,
                    const char *const *prefixes, fj_symbol_test *test, void *context)
{
    const char *name = object->strings + object->symbols[index].st_name;
    return index && own == (object->symbols[index].st_shndx != SHN_UNDEF) &&
           has_prefix(name, prefixes) &&
           (!test || test((struct fj_symbol){name, version_of(object, index)}, context));
}

static bool relocates(const struct fj_object *object, bool own, const char *const *prefixes,
                      fj_symbol_test *test, void *context)
{
    const size_t plain = sizeof(ElfW(Rel)), with_addend = sizeof(ElfW(Rela));
    const struct {
        ElfW(Sxword) table, size;
        size_t step, skipped; /* the relative ones come first, and name no symbol */
    } tables[] = {
        {DT_JMPREL, DT_PLTRELSZ, value_of(object, DT_PLTREL) == DT_REL ? plain : with_addend, 0},
        {DT_RELA, DT_RELASZ, with_addend, value_of(object, DT_RELACOUNT)},
        {DT_REL, DT_RELSZ, plain, value_of(object, DT_RELCOUNT)},
    };
    for (size_t i = 0; i < FJ_LENGTH(tables); i++) {
        const char *table = table_of(object, tables[i].table);
        size_t size = table ? value_of(object, tables[i].size) : 0, step = tables[i].step;
        for (size_t offset = tables[i].skipped * step; offset < size; offset += step) {
            size_t index = SYMBOL_OF(((const ElfW(Rel) *)(table + offset))->r_info);
            if (matches(object, index, own, prefixes, test, context))
                return true;
        }
    }
    return false;
}

bool fj_object_imports(const struct fj_object *object, const char *const *prefixes,
                       fj_symbol_test *test, void *context)
{
    /* A library's imports precede its hashed symbols, and are far fewer than its relocations. A
     * program may hash some of them, and a table with no symbols may not say where they end. */
    const uint32_t *gnu = table_of(object, DT_GNU_HASH);
    size_t first_hashed = gnu && object->index > 0 ? gnu[1] : 0;
    if (first_hashed <= 1)
        return relocates(object, false, prefixes, test, context);
    for (size_t index = 1; index < first_hashed; index++)
        if (matches(object, index, false, prefixes, test, context))
            return true;
    return false;
}

bool fj_object_lets_interpose(const struct fj_object *object, const char *const *prefixes,
                              fj_symbol_test *test)
{
    return relocates(object, true, prefixes, test, NULL);
}
