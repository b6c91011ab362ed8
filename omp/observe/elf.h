/* Reading ELF files, which may be damaged, or no longer be what was loaded. */
#ifndef FJOMP_OBSERVE_ELF_H
#define FJOMP_OBSERVE_ELF_H

#include "libfj/os/reports.h"

/* These return empty bytes, or NULL, for what is not there. For one thread only. */
struct fj_bytes fjomp_elf_open(const char *path);
struct fj_bytes fjomp_elf_section(struct fj_bytes image, const char *name);
const char *fjomp_elf_function(struct fj_bytes image, uint64_t address);

/* SIZE bytes from OFFSET on, if they lie within BYTES. */
struct fj_bytes fjomp_bytes_part(struct fj_bytes bytes, uint64_t offset, uint64_t size);

/* The string at OFFSET, if it ends within BYTES. */
const char *fjomp_bytes_string(struct fj_bytes bytes, uint64_t offset);

static inline uint64_t fjomp_bytes_size(struct fj_bytes bytes)
{
    return (uint64_t)(bytes.end - bytes.at);
}

#endif
