/* Finding a track's tally for a place in the program. */
#include "tools/reports/recorder.h"

#include <link.h>
#include <string.h>

struct search {
    struct track *track;
    struct tally *tally;
};

/* Most tallies share the file of the one before. */
static place note_file(struct track *track, const char *name)
{
    char *path = realpath(name, NULL), *last = at(own, track->last_file);
    name = path ?: name;
    if (!last || strcmp(last, name) != 0) {
        last = figures_allocate(own, strlen(name) + 1);
        track->last_file = place_of(own, last ? memcpy(last, name, strlen(name) + 1) : NULL);
    }
    free(path);
    return track->last_file;
}

static int find_file(struct dl_phdr_info *object, FJ_UNUSED size_t size, void *data)
{
    const struct search *search = data;
    uint64_t address = search->tally->address - object->dlpi_addr;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD && address - part->p_vaddr < part->p_memsz) {
            search->tally->address = address;
            search->tally->file =
                note_file(search->track, *object->dlpi_name ? object->dlpi_name : "/proc/self/exe");
            return 1;
        }
    return 0;
}

/* The file is found now, as it may be unloaded before the report. dladdr would wait for a dlopen
 * whose constructors are waiting for this thread. */
static struct tally *new_tally(struct track *track, uint64_t key)
{
    struct tally *tally = figures_allocate(own, sizeof *tally);
    if (!tally)
        return NULL;
    tally->key = key;
    tally->kind = (enum site_kind)(key >> 56);
    tally->address = key << 8 >> 8;
    if (tally->address)
        dl_iterate_phdr(find_file, &(struct search){track, tally});
    tally->next = fj_load(&track->tallies, relaxed);
    fj_store(&track->tallies, place_of(own, tally), release);
    return tally;
}

/* A table on the heap would look leaked to a checker, which does not search the figures. */
struct tally *tally_of(struct track *track, uint64_t key)
{
    place *link = &track->buckets[(fj_hash((const void *)key) >> 32) % FJ_LENGTH(track->buckets)];
    for (struct tally *tally; (tally = at(own, *link)) != NULL; link = &tally->next_in_bucket)
        if (tally->key == key)
            return tally;
    struct tally *tally = new_tally(track, key);
    *link = place_of(own, tally);
    return tally;
}
