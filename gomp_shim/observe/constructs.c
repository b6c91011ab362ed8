#include "gomp_shim/observe/constructs.h"

#include "gomp_shim/observe/elf.h"
#include "gomp_shim/observe/lines.h"
#include "gomp_shim/observe/text.h"
#include "libfj/fail.h"
#include "libfj/lock.h"
#include "libfj/sanitizer.h"

#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* A C++ program brings it. */
__attribute__((weak)) char *__cxa_demangle(const char *name, char *to, size_t *size, int *status);

static fj_lock lock; /* guards the list */
static struct shim_construct *constructs;

static int find_file(struct dl_phdr_info *object, FJ_UNUSED size_t size, void *data)
{
    struct shim_construct *construct = data;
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

static struct shim_construct *listed(void (*fn)(void *))
{
    struct shim_construct *construct = constructs;
    while (construct && construct->fn != fn)
        construct = construct->next;
    return construct;
}

/* The file is found now, as it may be unloaded before the report. dladdr would wait for a dlopen
 * whose constructors are waiting for this thread. */
static struct shim_construct *construct_of(void (*fn)(void *), bool is_region)
{
    fj_lock_take(&lock);
    struct shim_construct *construct = listed(fn);
    if (!construct) {
        construct = fj_allocate(sizeof *construct);
        *construct = (struct shim_construct){constructs, fn, is_region, .address = (uintptr_t)fn};
        dl_iterate_phdr(find_file, construct);
        constructs = construct;
    }
    fj_lock_release(&lock);
    return construct;
}

static int compare(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const struct shim_tally *)a)->fn;
    uintptr_t right = (uintptr_t)((const struct shim_tally *)b)->fn;
    return (left > right) - (left < right);
}

struct shim_tally *shim_tally_of(struct shim_tallies *tallies, void (*fn)(void *), bool is_region)
{
    struct shim_tally **slot = tfind(&(struct shim_tally){.fn = fn}, &tallies->tree, compare);
    if (slot)
        return *slot;
    int saved = errno;
    fj_sanitizer_look_away();
    struct shim_tally *tally = fj_allocate_lines(sizeof *tally);
    tally->fn = fn;
    tally->construct = construct_of(fn, is_region);
    tally->next = fj_load(&tallies->first, relaxed);
    fj_store(&tallies->first, tally, release);
    tsearch(tally, &tallies->tree, compare);
    fj_sanitizer_look_back();
    errno = saved;
    return tally;
}

void shim_construct_name(struct shim_construct *construct)
{
    if (construct->name)
        return;
    const char *file = construct->file ? construct->file : "?";
    struct fj_bytes image = shim_elf_open(file);
    const char *symbol = shim_elf_function(image, construct->address);
    if (symbol && __cxa_demangle && strncmp(symbol, "_Z", 2) == 0)
        construct->name = __cxa_demangle(symbol, NULL, NULL, NULL);
    if (!construct->name)
        construct->name = symbol ? shim_text("%s", symbol)
                                 : shim_text("%s+0x%" PRIx64, basename(file), construct->address);
    construct->source = shim_source_line(image, construct->address);
}

void shim_constructs_restart(void)
{
    fj_store(&lock, FJ_UNLOCKED, relaxed);
    constructs = NULL;
}
