# TESTS names source files, which tests/harness/run compiles and runs. See tests/README.md.
TEST_EXTENSIONS = .c .cc .f90 .sh .py
tap_driver = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
run_test = bash $(top_srcdir)/tests/harness/run
C_LOG_DRIVER = $(tap_driver)
C_LOG_COMPILER = $(run_test)
CC_LOG_DRIVER = $(tap_driver)
CC_LOG_COMPILER = $(run_test)
F90_LOG_DRIVER = $(tap_driver)
F90_LOG_COMPILER = $(run_test)
SH_LOG_DRIVER = $(tap_driver)
SH_LOG_COMPILER = $(run_test)
PY_LOG_DRIVER = $(tap_driver)
PY_LOG_COMPILER = $(run_test)

AM_TESTS_ENVIRONMENT = export FJ_SOURCE='$(abs_top_srcdir)' FJ_BUILD='$(abs_top_builddir)' \
	CC='$(TEST_CC)' CPPFLAGS='$(CPPFLAGS)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)' \
	CXX='$(filter-out no,$(TEST_CXX))' FC='$(filter-out no,$(TEST_FC))' \
	FCFLAGS='$(FCFLAGS)' MAKE='$(MAKE)';

check_LIBRARIES = tests/harness/libtap.a
tests_harness_libtap_a_SOURCES = tests/harness/tap.c tests/harness/tap.h

EXTRA_DIST += $(TESTS) tests/README.md tests/harness/run tests/harness/run-program \
	tests/harness/tap.f90 tests/harness/tap.sh

mostlyclean-local:
	rm -rf tests/work

large_tests = tests/teams/nesting.c tests/teams/wakeups.c \
	tests/teams/contention.c \
	tests/lifetime/memory.c tests/lifetime/threads.c tests/lifetime/fork.c \
	tests/tasks/random.c tests/tasks/wake_ups.c

TESTS += $(large_tests) tests/harness/self.sh tests/lifetime/fork_at_start.c \
	tests/teams/host.c tests/teams/tree.c \
	tests/teams/regions.c tests/teams/identity.c tests/teams/synchronisation.c \
	tests/teams/locks.c tests/teams/allocator.c tests/teams/waiting.c tests/teams/fortran.f90 \
	tests/tasks/basics.c tests/tasks/at_once.c tests/tasks/deferral.c tests/tasks/order.c \
	tests/tasks/mark.c tests/tasks/waits.c tests/tasks/alone.c tests/tasks/same_order.sh \
	tests/tasks/detach.c tests/tasks/taskloop.c tests/tasks/reductions.c tests/tasks/cancel.c \
	tests/tasks/depend.c tests/tasks/newer.c tests/tasks/objects.cc tests/tasks/fortran.f90 \
	tests/loops/entry_points.c tests/loops/worksharing.c tests/loops/ordered.c \
	tests/loops/claims.c tests/loops/large_machine.c \
	tests/lifetime/exit.c tests/lifetime/unload.c tests/lifetime/failure.c tests/lifetime/loader.c \
	tests/lifetime/depth.sh tests/lifetime/foreign.sh tests/lifetime/hosts.sh tests/lifetime/mpi.sh
EXTRA_DIST += tests/loops/claims.h tests/harness/helpers.h tests/harness/sandbox.h tests/teams/waits.h tests/tasks/spawn.h \
	tests/tasks/traces.c \
	tests/lifetime/descend.c tests/lifetime/rank.c

.PHONY: check-large
check-large:
	FJ_TEST_LARGE=1 $(MAKE) $(AM_MAKEFLAGS) check TESTS='$(large_tests)'
