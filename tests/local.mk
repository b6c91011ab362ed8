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
	CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)' \
	CXX='$(test_cxx)' FC='$(test_fortran)' FCFLAGS='$(FCFLAGS)' MAKE='$(MAKE)';
if HAVE_CXX
test_cxx = $(CXX)
endif
if HAVE_FORTRAN
test_fortran = $(FC)
endif

check_LIBRARIES = tests/harness/libtap.a
tests_harness_libtap_a_SOURCES = tests/harness/tap.c tests/harness/tap.h

EXTRA_DIST += $(TESTS) tests/README.md tests/harness/run tests/harness/run-program \
	tests/harness/tap.f90 tests/harness/tap.sh

mostlyclean-local:
	rm -rf tests/work

TESTS += tests/harness/self.sh
