# Each example checks its own result. tests/lifetime/mpi.sh runs the one that needs MPI.
TESTS += examples/fib.c examples/mergesort.c examples/queens.c examples/cholesky.c
EXTRA_DIST += examples/mpi_ring.c
