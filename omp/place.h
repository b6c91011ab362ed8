/* Where the calling thread is bound. */
#ifndef FJOMP_PLACE_H
#define FJOMP_PLACE_H

#include "omp/settings/binding.h"

/* Only for use when the settings have places. An initial thread's is the one that its first region
 * will give it. */
struct fjomp_placement fjomp_placement(void);

#endif
