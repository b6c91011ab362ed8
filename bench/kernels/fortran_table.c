/* Makes kernels of the functions in fortran.f90, which each return a checksum. */
#define GROUP "fortran"
#include "bench/harness.h"

#define FORTRAN(name, default_size, summary) \
    int64_t fortran_##name(int64_t size);    \
    KERNEL(name, default_size, summary)      \
    {                                        \
        tally(fortran_##name(size));         \
    }

FORTRAN(do, 30000, "parallel do with a reduction")
FORTRAN(workshare, 25000, "array statements in a workshare")
FORTRAN(locks, 1500000, "a histogram under 256 locks, through omp_lib")
FORTRAN(fib, 1, "fib(25) with a task for every call")
FORTRAN(allocatable, 150000, "tasks that copy an allocatable array")
FORTRAN(depend, 800, "dependent tasks on the columns of a matrix")
