/*
 * gfortran's calling convention. A procedure's symbol ends in "_". Arguments arrive by reference,
 * unless the interface says VALUE, and the length of each string follows the other arguments.
 */
#ifndef GOMP_SHIM_FORTRAN_BINDING_H
#define GOMP_SHIM_FORTRAN_BINDING_H

#include "libfj/base/base.h"

#include <string.h>

/* Each defines the Fortran procedure NAME, which evaluates CALL. */
#define FJOMP_FUNCTION(type, name, parameters, call) \
    FJ_EXPORT type name##_ parameters                \
    {                                                \
        return (type)(call);                         \
    }

#define FJOMP_SUBROUTINE(name, parameters, call) \
    FJ_EXPORT void name##_ parameters            \
    {                                            \
        (void)(call);                            \
    }

/* Assigns TEXT (which may be NULL) to a Fortran string: cut to fit, or padded with blanks. */
static inline void fjomp_assign_string(char *string, size_t length, const char *text)
{
    size_t used = text ? strnlen(text, length) : 0;
    for (size_t i = 0; i < length; i++)
        string[i] = (char)(i < used ? text[i] : ' ');
}

#endif
