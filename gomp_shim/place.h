/* Where the calling thread is bound. */
#ifndef SHIM_PLACE_H
#define SHIM_PLACE_H

#include "gomp_shim/settings/binding.h"

/* Only for use when the settings have places. An initial thread's is the one that its first region
 * will give it. */
struct shim_placement shim_placement(void);

#endif
