/* The procedures of gfortran's openacc module, whose specific names end in _h. */
#include "gomp_shim/abi/openacc.h"

#include "gomp_shim/fortran/binding.h"

/* How gfortran has described an array of any type and rank since GCC 8. */
struct array {
    void *elements;
    size_t offset;
    size_t element_size;
    int version;
    signed char rank, type;
    short attribute;
    ptrdiff_t span;
    struct {
        ptrdiff_t stride, lower, upper;
    } dimensions[];
};

static size_t size_of(const struct array *array)
{
    size_t size = array->element_size;
    for (int i = 0; i < array->rank; i++)
        size *= (size_t)FJ_MAX(array->dimensions[i].upper - array->dimensions[i].lower + 1, 0);
    return size;
}

/* clang-format off */

/*
 * A data routine takes an address and a 32- or 64-bit size, or an array. DEFINE is PROCEDURE or
 * PREDICATE. MORE and PASSED are macros for any further parameter and argument.
 */
#define DATA_FORMS(DEFINE, name, MORE, PASSED)                                                     \
    DEFINE(name##_32_h, (void *data, const int32_t *size MORE()), name(data, *size PASSED()))      \
    DEFINE(name##_64_h, (void *data, const int64_t *size MORE()), name(data, *size PASSED()))      \
    DEFINE(name##_array_h, (const struct array *array MORE()),                                     \
           name(array->elements, size_of(array) PASSED()))
#define NOTHING()
#define QUEUE_PARAMETER() , const int32_t *queue
#define QUEUE_ARGUMENT() , *queue

#define PROCEDURE FJOMP_SUBROUTINE
#define PREDICATE(name, parameters, call) FJOMP_FUNCTION(int32_t, name, parameters, (call) != 0)
#define DATA(name) DATA_FORMS(PROCEDURE, name, NOTHING, NOTHING)
#define DATA_AND_ASYNC(name)                                                                       \
    DATA(name) DATA_FORMS(PROCEDURE, name##_async, QUEUE_PARAMETER, QUEUE_ARGUMENT)

#define GETS(name) FJOMP_FUNCTION(int32_t, name##_h, (void), name())
#define LOOKS_UP(name) FJOMP_FUNCTION(int32_t, name##_h, (const int32_t *key), name(*key))
#define TAKES_ONE(name) PROCEDURE(name##_h, (const int32_t *value), name(*value))
#define TAKES_TWO(name) PROCEDURE(name##_h, (const int32_t *a, const int32_t *b), name(*a, *b))

DATA_AND_ASYNC(acc_copyin)
DATA_AND_ASYNC(acc_copyout)
DATA_AND_ASYNC(acc_copyout_finalize)
DATA_AND_ASYNC(acc_create)
DATA_AND_ASYNC(acc_delete)
DATA_AND_ASYNC(acc_delete_finalize)
DATA_AND_ASYNC(acc_update_device)
DATA_AND_ASYNC(acc_update_self)
DATA(acc_present_or_copyin)
DATA(acc_present_or_create)
DATA_FORMS(PREDICATE, acc_is_present, NOTHING, NOTHING)

GETS(acc_async_test_all)
GETS(acc_get_device_type)

LOOKS_UP(acc_async_test)
LOOKS_UP(acc_get_device_num)
LOOKS_UP(acc_get_num_devices)
LOOKS_UP(acc_on_device)

TAKES_ONE(acc_init)
TAKES_ONE(acc_set_device_type)
TAKES_ONE(acc_shutdown)
TAKES_ONE(acc_wait)
TAKES_ONE(acc_wait_all_async)

TAKES_TWO(acc_set_device_num)
TAKES_TWO(acc_wait_async)

PROCEDURE(acc_wait_all_h, (void), acc_wait_all())
FJOMP_FUNCTION(size_t, acc_get_property_h, (int number, int type, int property),
              acc_get_property(number, type, property))
PROCEDURE(acc_get_property_string_h, (int number, int type, int property, char *text, size_t room),
          fjomp_assign_string(text, room, acc_get_property_string(number, type, property)))
/* clang-format on */
