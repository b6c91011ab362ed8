/* What libomp's entry points have in common. clang, flang and Intel's compilers all call them. */
#ifndef KMP_SHIM_ABI_H
#define KMP_SHIM_ABI_H

#include "libfj/base/base.h"

/* Where a construct stands in the source. */
struct fjkmp_location {
    int32_t reserved_1;
    uint32_t flags;
    int32_t reserved_2, reserved_3;
    const char *source; /* ";FILE;FUNCTION;LINE;COLUMN;;" */
};

/* The parameters that most entry points begin with. The location may be NULL, and the thread's
 * global number is not needed, since the engine knows the calling thread. */
#define FJKMP_LOCATION FJ_UNUSED const struct fjkmp_location *location
#define FJKMP_THREAD FJ_UNUSED int32_t thread
#define FJKMP_CALLER FJKMP_LOCATION, FJKMP_THREAD

/* Begins the definition of a routine that libgomp has too, with another meaning. It is exported as
 * NAME@VERSION, in place of the alias that aliases.awk would make. */
#define FJKMP_OVERRIDE(type, name) FJ_EXPORT type fjkmp_##name

/* A message that the program asked for, with the severity of its clause. */
enum { FJKMP_WARNING = 1, FJKMP_FATAL };
void fjkmp_report(const struct fjkmp_location *location, int severity, const char *message);

#endif
