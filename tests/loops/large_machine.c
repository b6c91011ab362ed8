/* As on a large machine, where teams bias the counter or combine their claims. */
// test-sources: tests/proof/many_cpus.c
#include "tests/loops/claims.h"
