#include "omp/observe/constructs.h"

#include "libfj/base/fail.h"
#include "libfj/base/sanitizer.h"
#include "libfj/sync/lock.h"
#include "omp/observe/elf.h"
#include "omp/observe/lines.h"
#include "omp/observe/text.h"

#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* A C++ program brings it. */
__attribute__((weak)) char *__cxa_demangle(const char *name, char *to, size_t *size, int *status);

static fj_lock lock; /* guards the list */
static struct fjomp_construct *constructs;

static int find_file(struct dl_phdr_info *object, FJ_UNUSED size_t size, void *data)
{
    struct fjomp_construct *construct = data;
    uint64_t address = (uintptr_t)construct->fn - object->dlpi_addr;
    for (const Elf64_Phdr *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD && address - part->p_vaddr < part->p_memsz) {
            const char *path = *object->dlpi_name ? object->dlpi_name : "/proc/self/exe";
            construct->address = address;
            construct->file = realpath(path, NULL);
            if (!construct->file)
                construct->file = strdup(path);
            return 1;
        }
    return 0;
}

static struct fjomp_construct *listed(void (*fn)(void *))
{
    struct fjomp_construct *construct = constructs;
    while (construct && construct->fn != fn)
        construct = construct->next;
    return construct;
}

/* The file is found now, as it may be unloaded before the report. dladdr would wait for a dlopen
 * whose constructors are waiting for this thread. */
static struct fjomp_construct *construct_of(void (*fn)(void *), bool is_region)
{
    fj_lock_take(&lock);
    struct fjomp_construct *construct = listed(fn);
    if (!construct) {
        construct = fj_allocate(sizeof *construct);
        *construct = (struct fjomp_construct){constructs, fn, is_region, .address = (uintptr_t)fn};
        dl_iterate_phdr(find_file, construct);
        constructs = construct;
    }
    fj_lock_release(&lock);
    return construct;
}

static int compare(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const struct fjomp_tally *)a)->fn;
    uintptr_t right = (uintptr_t)((const struct fjomp_tally *)b)->fn;
    return (left > right) - (left < right);
}

struct fjomp_tally *fjomp_tally_of(struct fjomp_tallies *tallies, void (*fn)(void *),
                                   bool is_region)
{
    struct fjomp_tally **slot = tfind(&(struct fjomp_tally){.fn = fn}, &tallies->tree, compare);
    if (slot)
        return *slot;
    int saved = errno;
    fj_sanitizer_look_away();
    struct fjomp_tally *tally = fj_allocate_lines(sizeof *tally);
    tally->fn = fn;
    tally->construct = construct_of(fn, is_region);
    tally->next = fj_load(&tallies->first, relaxed);
    fj_store(&tallies->first, tally, release);
    tsearch(tally, &tallies->tree, compare);
    fj_sanitizer_look_back();
    errno = saved;
    return tally;
}

void fjomp_construct_name(struct fjomp_construct *construct)
{
    if (construct->name)
        return;
    const char *file = construct->file ? construct->file : "?";
    struct fj_bytes image = fjomp_elf_open(file);
    const char *symbol = fjomp_elf_function(image, construct->address);
    if (symbol && __cxa_demangle && strncmp(symbol, "_Z", 2) == 0)
        construct->name = __cxa_demangle(symbol, NULL, NULL, NULL);
    if (!construct->name)
        construct->name = symbol ? fjomp_text("%s", symbol)
                                 : fjomp_text("%s+0x%" PRIx64, basename(file), construct->address);
    construct->source = fjomp_source_line(image, construct->address);
}

void fjomp_constructs_restart(void)
{
    fj_store(&lock, FJ_UNLOCKED, relaxed);
    constructs = NULL;
}
