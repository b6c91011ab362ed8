/* Source lines, from the line tables of DWARF 2 to 5. */
#ifndef FJOMP_OBSERVE_LINES_H
#define FJOMP_OBSERVE_LINES_H

#include "libfj/os/reports.h"

/* "file:line" for the function that starts at ADDRESS in an ELF file, to be freed, or NULL. */
char *fjomp_source_line(struct fj_bytes image, uint64_t address);

#endif
