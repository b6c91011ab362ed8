/* GCC's own omp.h, completed to what GCC 16 declares. Part of gomp_shim/abi.h. */
#ifndef GOMP_SHIM_ABI_ROUTINES_H
#define GOMP_SHIM_ABI_ROUTINES_H

#include "libfj/base/base.h"

#include <omp.h>

#if __GNUC__ < 13
int omp_in_explicit_task(void);
void *omp_get_mapped_ptr(const void *pointer, int device);
int omp_target_is_accessible(const void *pointer, size_t size, int device);
int omp_target_memcpy_async(void *to, const void *from, size_t size, size_t to_offset,
                            size_t from_offset, int to_device, int from_device, int depend_count,
                            omp_depend_t *depend);
int omp_target_memcpy_rect_async(void *to, const void *from, size_t element_size, int rank,
                                 const size_t *volume, const size_t *to_offsets,
                                 const size_t *from_offsets, const size_t *to_extents,
                                 const size_t *from_extents, int to_device, int from_device,
                                 int depend_count, omp_depend_t *depend);
#endif

#if __GNUC__ < 15
typedef intptr_t omp_intptr_t;
typedef uintptr_t omp_interop_t;
typedef int omp_interop_property_t;
typedef int omp_interop_rc_t;

int omp_get_num_interop_properties(omp_interop_t interop);
omp_intptr_t omp_get_interop_int(omp_interop_t interop, omp_interop_property_t property,
                                 omp_interop_rc_t *status);
void *omp_get_interop_ptr(omp_interop_t interop, omp_interop_property_t property,
                          omp_interop_rc_t *status);
const char *omp_get_interop_str(omp_interop_t interop, omp_interop_property_t property,
                                omp_interop_rc_t *status);
const char *omp_get_interop_name(omp_interop_t interop, omp_interop_property_t property);
const char *omp_get_interop_type_desc(omp_interop_t interop, omp_interop_property_t property);
const char *omp_get_interop_rc_desc(omp_interop_t interop, omp_interop_rc_t status);
int omp_get_device_from_uid(const char *uid);
const char *omp_get_uid_from_device(int device);
#endif

#if __GNUC__ < 16
void *omp_target_memset(void *pointer, int value, size_t size, int device);
void *omp_target_memset_async(void *pointer, int value, size_t size, int device, int depend_count,
                              omp_depend_t *depend);
#endif

#endif
