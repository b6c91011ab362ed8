/* Fortran's implicit interface: a name ends in "_", and arguments arrive by reference. */
#ifndef KMP_SHIM_FORTRAN_H
#define KMP_SHIM_FORTRAN_H

#include "libfj/base/base.h"

/* Defines NAME_, which calls NAME. TYPE may be void. */
#define FJKMP_FORTRAN(type, name, parameters, arguments) \
    FJ_EXPORT type name##_ parameters                    \
    {                                                    \
        return name arguments;                           \
    }

/* Exports an earlier function of this file under a second name. */
#define FJKMP_ALIAS(second, name) FJ_EXPORT __typeof__(name) second __attribute__((alias(#name)));

#endif
