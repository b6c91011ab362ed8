AC_PREREQ([2.69])
AC_INIT([libfj], [0.2.0])
AC_CONFIG_SRCDIR([libfj/base/base.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_CANONICAL_HOST

AS_CASE([$host_os], [linux*], [], [AC_MSG_ERROR([libfj runs on Linux only, not on $host_os])])
AS_CASE(["$prefix$exec_prefix$libdir"], [*' '*],
  [AC_MSG_ERROR([libtool cannot install to a path with spaces: install elsewhere and move the tree])])

: "${CFLAGS=-O2 -g}" "${CXXFLAGS=-O2 -g}" "${FCFLAGS=-O2 -g}" "${AR_FLAGS=cr}"
AC_PROG_CC
AC_PROG_AWK
AC_PROG_LN_S
AM_PROG_AR

FJ_REQUIRE([GCC 8, clang 14 or later], [__GNUC__ >= 8 || __clang_major__ >= 14],
  [$CC is $($CC --version 2>/dev/null | sed 1q)])
FJ_REQUIRE([glibc 2.17 or later], [__GLIBC__ * 1000 + __GLIBC_MINOR__ >= 2017],
  [$CC builds against another C library, or an older glibc])
# Older GCC and clang warn of the zeroes in {1, .b = 2}. With strict aliasing, GCC 8.5 makes
# tools/compare/outputs.c fail its tests.
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[
#if __GNUC__ < 12
#error
#endif]])], [],
  [AC_SUBST([OTHER_CFLAGS], ['-Wno-missing-field-initializers -fno-strict-aliasing'])])
# Before glibc 2.34.
AC_SEARCH_LIBS([dlopen], [dl])

# With these, the reports name functions and source lines. The demangler is linked statically, as
# loading the system's libstdc++ could keep a program from loading a newer one of its own.
AC_CHECK_HEADER([elfutils/libdwfl.h],
  [AC_CHECK_LIB([dw], [dwfl_begin], [AC_DEFINE([HAVE_LIBDW]) AC_SUBST([LIBDW_LIBS], [-ldw])])])
AS_IF([test -z "$LIBDW_LIBS"], [AC_MSG_NOTICE([without libdw, reports will show addresses in place of names])])
AC_CHECK_LIB([supc++], [__cxa_demangle],
  [AC_DEFINE([HAVE_DEMANGLER]) AC_SUBST([DEMANGLER_LIBS], [-Wl,-lsupc++])])

# Only tests and benchmarks are written in C++ and Fortran.
AC_PROG_CXX
AC_PROG_FC
FJ_OPTIONAL_COMPILER([CXX], [HAVE_CXX])
FJ_OPTIONAL_COMPILER([FC], [HAVE_FORTRAN])
FJ_TEST_COMPILERS

# Peers for `make bench`.
AC_LANG_PUSH([C++])
AC_CHECK_HEADER([oneapi/tbb/version.h], [], [], [ ])
AC_LANG_POP([C++])
AM_CONDITIONAL([HAVE_TBB], [test "$ac_cv_header_oneapi_tbb_version_h" = yes])
AC_CHECK_PROG([JAVAC], [javac], [javac])
AM_CONDITIONAL([HAVE_JAVA], [test -n "$JAVAC"])

LT_INIT([disable-static])

FJ_SWITCH([werror], [treat compiler warnings as errors], [AC_SUBST([WERROR], [-Werror])])
FJ_SWITCH([checks], [add internal assertions and random delays (slow)], [AC_DEFINE([FJ_CHECKED])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
