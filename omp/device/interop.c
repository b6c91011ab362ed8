/* Interoperability objects. The host has no foreign runtime, so each one is omp_interop_none. */
#include "omp/routines.h"

enum { FIRST_PROPERTY = -1, FIRST_STATUS = 1 }; /* both count downward */
enum { STATUS_EMPTY = -1, STATUS_OUT_OF_RANGE = -2 };

static const char *const property_names[] = {
    "fr_id",    "fr_name", "vendor",         "vendor_name", "device_num",
    "platform", "device",  "device_context", "targetsync",
};

/* Programs print these, so they are worded as libgomp words them. */
static const char *const status_descriptions[] = {
    "no meaningful value available",
    "successful",
    "provided interoperability object is equal to omp_interop_none",
    "property ID is out of range",
    "property type is integer; use omp_get_interop_int",
    "property type is pointer; use omp_get_interop_ptr",
    "property type is string; use omp_get_interop_str",
};

/* Counts only the properties that an implementation adds to the standard's. */
int omp_get_num_interop_properties(FJ_UNUSED omp_interop_t interop)
{
    return 0;
}

static const char *name_of(omp_interop_property_t property)
{
    size_t index = (size_t)FIRST_PROPERTY - (size_t)property;
    return index < FJ_LENGTH(property_names) ? property_names[index] : NULL;
}

const char *omp_get_interop_name(FJ_UNUSED omp_interop_t interop, omp_interop_property_t property)
{
    return name_of(property);
}

const char *omp_get_interop_rc_desc(FJ_UNUSED omp_interop_t interop, omp_interop_rc_t status)
{
    size_t index = (size_t)FIRST_STATUS - (size_t)status;
    return index < FJ_LENGTH(status_descriptions) ? status_descriptions[index] : NULL;
}

const char *omp_get_interop_type_desc(FJ_UNUSED omp_interop_t interop,
                                      FJ_UNUSED omp_interop_property_t property)
{
    return NULL;
}

static void *no_value(omp_interop_property_t property, omp_interop_rc_t *status)
{
    if (status)
        *status = name_of(property) ? STATUS_EMPTY : STATUS_OUT_OF_RANGE;
    return NULL;
}

void *omp_get_interop_ptr(FJ_UNUSED omp_interop_t interop, omp_interop_property_t property,
                          omp_interop_rc_t *status)
{
    return no_value(property, status);
}

const char *omp_get_interop_str(FJ_UNUSED omp_interop_t interop, omp_interop_property_t property,
                                omp_interop_rc_t *status)
{
    return no_value(property, status);
}

omp_intptr_t omp_get_interop_int(FJ_UNUSED omp_interop_t interop, omp_interop_property_t property,
                                 omp_interop_rc_t *status)
{
    return (omp_intptr_t)no_value(property, status);
}
