/* The variables that a target or OpenACC construct maps, as GCC describes them. */
#ifndef GOMP_SHIM_DEVICE_MAPS_H
#define GOMP_SHIM_DEVICE_MAPS_H

#include "libfj/base/base.h"

/* Only the kinds that make a difference on the host, where every variable is its own mapping. */
enum fjomp_map_kind {
    FJOMP_MAP_ALLOC = 0x00,
    FJOMP_MAP_TO = 0x01,
    FJOMP_MAP_FROM = 0x02,
    FJOMP_MAP_PRESENT = 0x06,
    FJOMP_MAP_DELETE = 0x07,
    FJOMP_MAP_FIRSTPRIVATE = 0x0c,
    FJOMP_MAP_RELEASE = 0x17,
    FJOMP_MAP_ATTACH = 0x50,
    FJOMP_MAP_DETACH = 0x51,
    FJOMP_MAP_FORCE = 0x80, /* a flag that OpenACC adds to some of the above */
};

/* An entry of the kinds array has the kind in its low byte, and log2 of the alignment above it. */
static inline unsigned fjomp_map_kind(unsigned short entry)
{
    return entry & 0xffU;
}

static inline size_t fjomp_map_alignment(unsigned short entry)
{
    return (size_t)1 << (entry >> 8);
}

/* The parameters that describe the maps, for entry points that have nothing to copy. */
#define FJOMP_UNUSED_MAPS(kind_type)                                             \
    FJ_UNUSED size_t count, FJ_UNUSED void **addresses, FJ_UNUSED size_t *sizes, \
        FJ_UNUSED kind_type *kinds

#endif
