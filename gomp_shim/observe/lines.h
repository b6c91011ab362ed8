/* Source lines, from the line tables of DWARF 2 to 5. */
#ifndef SHIM_OBSERVE_LINES_H
#define SHIM_OBSERVE_LINES_H

#include "libfj/os/reports.h"

/* "file:line" for the function that starts at ADDRESS in an ELF file, to be freed, or NULL. */
char *shim_source_line(struct fj_bytes image, uint64_t address);

#endif
