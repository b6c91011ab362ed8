TESTS += tests/llvm/entry_points.c tests/llvm/atomics.c tests/llvm/binding.c \
	tests/llvm/constructs.c tests/llvm/fortran.f90 tests/llvm/mixed.sh tests/llvm/sanitizer.sh
EXTRA_DIST += tests/llvm/half.c tests/llvm/half.h tests/llvm/halves.c

# The tests of OpenMP's constructs, built by clang, and then the torture run with both compilers.
LLVM_TESTS = $(addprefix tests/, teams/regions.c teams/identity.c teams/synchronisation.c \
	tasks/basics.c tasks/detach.c tasks/taskloop.c tasks/reductions.c tasks/cancel.c tasks/depend.c \
	tasks/objects.cc loops/worksharing.c loops/ordered.c lifetime/exit.c lifetime/fork.c \
	lifetime/threads.c llvm/constructs.c proof/torture.sh)

.PHONY: check-llvm
check-llvm:
	FJ_TEST_COMPILER=llvm FJ_TEST_WAYS=preloaded $(MAKE) $(AM_MAKEFLAGS) check TESTS='$(LLVM_TESTS)'
	FJ_TEST_COMPILER=mixed $(MAKE) $(AM_MAKEFLAGS) check TESTS=tests/proof/torture.sh
