/*
 * gfortran's calling convention. A procedure's symbol ends in "_". Arguments arrive by reference,
 * unless the interface says VALUE, and the length of each string follows the other arguments.
 */
#ifndef SHIM_FORTRAN_BINDING_H
#define SHIM_FORTRAN_BINDING_H

#include "libfj/base.h"

#include <string.h>

/* Each defines the Fortran procedure NAME, which evaluates CALL. */
#define SHIM_FUNCTION(type, name, parameters, call) \
    FJ_EXPORT type name##_ parameters               \
    {                                               \
        return (type)(call);                        \
    }

#define SHIM_SUBROUTINE(name, parameters, call) \
    FJ_EXPORT void name##_ parameters           \
    {                                           \
        (void)(call);                           \
    }

/* Assigns TEXT (which may be NULL) to a Fortran string: cut to fit, or padded with blanks. */
static inline void shim_assign_string(char *string, size_t length, const char *text)
{
    size_t used = text ? strnlen(text, length) : 0;
    for (size_t i = 0; i < length; i++)
        string[i] = (char)(i < used ? text[i] : ' ');
}

#endif
