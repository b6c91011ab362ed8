#include "tools/reports/figures.h"

#include "tools/util.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ROOM_BESIDES_TRACE = 24 << 20 };

static uint64_t own_format(void)
{
    uint64_t hash = sizeof(struct figures) << 32 | sizeof(struct track);
    for (const char *digit = PACKAGE_VERSION; *digit; digit++)
        hash = hash * 31 + (unsigned char)*digit;
    return hash;
}

/* The space is reserved now, since a full disk would later end the program with SIGBUS. */
static void *map_new_file(char *path, size_t size)
{
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        return MAP_FAILED;
    struct rlimit limit;
    bool fits = getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= size;
    void *block = fits && posix_fallocate(file, 0, (off_t)size) == 0
                      ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                      : MAP_FAILED;
    if (block == MAP_FAILED)
        unlink(path);
    close(file);
    return block;
}

struct figures *figures_create(const char *spool, bool trace, char **path)
{
    size_t size =
        ROOM_BESIDES_TRACE + trace * TRACE_PAGES * fj_round_up(sizeof(struct page), FJ_APART);
    *path = spool ? format("%s/XXXXXX", spool) : NULL;
    struct figures *figures = spool ? map_new_file(*path, size) : MAP_FAILED;
    if (figures == MAP_FAILED) {
        free(*path);
        *path = NULL;
        figures = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    }
    if (figures == MAP_FAILED)
        return NULL;
    figures->size = size;
    figures->used = sizeof *figures;
    return figures;
}

void figures_publish(struct figures *figures)
{
    fj_store(&figures->format, own_format(), release);
}

struct figures *figures_read(const char *path)
{
    struct stat status;
    struct figures *figures = MAP_FAILED;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    if (fstat(file, &status) == 0 && status.st_size >= ROOM_BESIDES_TRACE)
        figures = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    close(file);
    if (figures == MAP_FAILED)
        return NULL;
    if (fj_load(&figures->format, acquire) == own_format() &&
        figures->size == (size_t)status.st_size)
        return figures;
    munmap(figures, (size_t)status.st_size);
    return NULL;
}

void *figures_allocate(struct figures *figures, size_t size)
{
    size = fj_round_up(size, FJ_APART);
    size_t offset = fj_add(&figures->used, size, relaxed);
    return offset + size <= figures->size ? (char *)figures + offset : NULL;
}

uint64_t open_time(const struct track *track, uint64_t now)
{
    uint64_t cutoff = fj_load(&track->cutoff, relaxed);
    return elapsed(fj_load(&track->since, relaxed), cutoff ? FJ_MIN(cutoff, now) : now);
}

bool counts_as_busy(enum use use)
{
    return use == WORK || use == RUNTIME;
}

uint64_t counter_of(const struct track *track, enum counter counter, uint64_t now)
{
    uint64_t value = fj_load(&track->counter[counter], relaxed);
    enum use use = fj_load(&track->use, relaxed);
    if (use != NO_THREAD && counter == (counts_as_busy(use) ? BUSY : IDLE))
        value += elapsed(fj_load(&track->since, relaxed), now);
    return value;
}

uint64_t sum_of(const struct figures *figures, enum counter counter)
{
    uint64_t sum = 0;
    for (EACH_TRACK(track, figures))
        sum += fj_load(&track->counter[counter], relaxed);
    return sum;
}

uint64_t most_of(const struct figures *figures, enum counter counter)
{
    _Atomic uint64_t most = 0;
    for (EACH_TRACK(track, figures))
        raise_to(&most, fj_load(&track->counter[counter], relaxed));
    return most;
}
