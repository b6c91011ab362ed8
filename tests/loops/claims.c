/* On the processors that there are. */
#include "tests/loops/claims.h"
