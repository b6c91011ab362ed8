# `make bench` builds and runs the benchmarks; `make bench-programs` only builds them.

BENCH_HARNESS = bench/harness.c bench/harness.h
BENCH_C = $(BENCH_HARNESS) bench/kernels/openmp.h \
	bench/kernels/regions.c bench/kernels/sync.c bench/kernels/locks.c bench/kernels/loops.c \
	bench/kernels/uneven.c bench/kernels/gaps.c bench/kernels/crowded.c bench/kernels/tasks.c \
	bench/kernels/recursive.c bench/kernels/taskloop.c bench/kernels/depend.c \
	bench/kernels/memory.c bench/kernels/arrays.c bench/kernels/sparse_lu.c \
	bench/kernels/search.c bench/kernels/grain.c bench/kernels/startup.c
BENCH_CXX = $(BENCH_HARNESS) bench/kernels/cxx.cc
BENCH_FORTRAN = $(BENCH_HARNESS) bench/kernels/fortran_table.c bench/kernels/fortran.f90

# Twins must round alike, and a loop must not change speed with where the linker puts it.
BENCH_FLAGS = -ffp-contract=off -falign-loops=64
BENCH_OPENMP = $(BENCH_FLAGS) -fopenmp
BENCH_SERIAL = $(BENCH_FLAGS) -Wno-unknown-pragmas
# With lazy binding, the dynamic linker's trace names just the symbols that a kernel called.
BENCH_LINK = -Wl,-z,lazy

BENCH_BINARIES = bench/openmp-c bench/serial-c bench/linked-c
bench_openmp_c_SOURCES = $(BENCH_C)
bench_openmp_c_CFLAGS = $(AM_CFLAGS) $(BENCH_OPENMP)
bench_openmp_c_LDFLAGS = $(BENCH_LINK)
bench_openmp_c_LDADD = -lm
bench_serial_c_SOURCES = $(BENCH_C)
bench_serial_c_CFLAGS = $(AM_CFLAGS) $(BENCH_SERIAL)
bench_serial_c_LDADD = -lm
bench_linked_c_SOURCES =
bench_linked_c_LDFLAGS = $(BENCH_LINK) -no-install
bench_linked_c_LDADD = $(bench_openmp_c_OBJECTS) libfj.la -lm
bench_linked_c_DEPENDENCIES = $(bench_openmp_c_OBJECTS) libfj.la

if HAVE_CXX
BENCH_BINARIES += bench/openmp-cxx bench/serial-cxx
endif
bench_openmp_cxx_SOURCES = $(BENCH_CXX)
bench_openmp_cxx_CFLAGS = $(AM_CFLAGS) $(BENCH_OPENMP)
bench_openmp_cxx_CXXFLAGS = $(AM_CXXFLAGS) $(BENCH_OPENMP)
bench_openmp_cxx_LDFLAGS = $(BENCH_LINK)
bench_serial_cxx_SOURCES = $(BENCH_CXX)
bench_serial_cxx_CFLAGS = $(AM_CFLAGS) $(BENCH_SERIAL)
bench_serial_cxx_CXXFLAGS = $(AM_CXXFLAGS) $(BENCH_SERIAL)

if HAVE_FORTRAN
BENCH_BINARIES += bench/openmp-fortran bench/serial-fortran
endif
bench_openmp_fortran_SOURCES = $(BENCH_FORTRAN)
bench_openmp_fortran_CFLAGS = $(AM_CFLAGS) $(BENCH_OPENMP)
bench_openmp_fortran_FCFLAGS = $(AM_FCFLAGS) $(BENCH_OPENMP)
bench_openmp_fortran_LDFLAGS = $(BENCH_LINK)
bench_serial_fortran_SOURCES = $(BENCH_FORTRAN)
bench_serial_fortran_CFLAGS = $(AM_CFLAGS) $(BENCH_SERIAL)
bench_serial_fortran_FCFLAGS = $(AM_FCFLAGS) $(BENCH_FLAGS)

EXTRA_PROGRAMS += $(BENCH_BINARIES)
EXTRA_DIST += bench/README.md bench/run.py bench/driver/__init__.py bench/driver/chart.py \
	bench/driver/measure.py bench/driver/openmp.py bench/driver/report.py bench/driver/suite.py
CLEANFILES += bench/results.md bench/results.svg
TESTS += tests/bench/verdicts.py

.PHONY: bench bench-programs
bench-programs: $(BENCH_BINARIES) $(BENCH_CLASSES) $(FILTER)
bench: bench-programs
	$(srcdir)/bench/run.py $(BENCH_ARGS)
	$(if $(BENCH_ARGS),,$(srcdir)/bench/scaling.py --real)
