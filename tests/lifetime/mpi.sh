#!/bin/bash
# Local MPI ranks under fjrun.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"
skip_unless_native
{ command -v mpicc && command -v mpirun; } >/dev/null || skip_all "MPI is not installed"
# Open MPI asks for these; MPICH ignores them.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
fjrun=$FJ_BUILD/bin/fjrun

compile "$FJ_SOURCE/tests/lifetime/rank.c" -ldl -o rank || exit
for bind in false spread; do
    is "each rank stays on its CPU with OMP_PROC_BIND=$bind" \
        "$(OMP_PROC_BIND=$bind mpirun -n 2 --bind-to hwthread "$fjrun" ./rank | sort | uniq -c | xargs)" \
        "2 cpus 1, default team 1, strays 0"
done

mpicc -O2 -Wall -Wextra -fopenmp "$FJ_SOURCE/examples/mpi_ring.c" -o ring || exit
for threads in 1 3; do
    OMP_NUM_THREADS=$threads ok "detached tasks complete requests, team of $threads" \
        mpirun -n 2 "$fjrun" ./ring
done
done_testing
