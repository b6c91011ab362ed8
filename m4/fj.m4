# FJ_SWITCH(NAME, HELP, ACTION)
# Adds --enable-NAME, which is off by default and runs ACTION when on.
AC_DEFUN([FJ_SWITCH], [
  AC_ARG_ENABLE([$1], [AS_HELP_STRING([--enable-$1], [$2])])
  AS_CASE([${enable_$1-no}],
    [yes], [$3],
    [no], [],
    [AC_MSG_ERROR([--enable-$1 takes yes or no, not '$enable_$1'])])
])

# FJ_OPTIONAL_COMPILER(VARIABLE, CONDITIONAL)
# Sets CONDITIONAL if the compiler in VARIABLE exists and builds for the C compiler's processor.
# A cross build would otherwise fall back on the native compiler.
AC_DEFUN([FJ_OPTIONAL_COMPILER], [
  fj_target=$(${$1:-false} -dumpmachine 2>/dev/null | cut -d- -f1)
  AS_IF([test "$fj_target" != "$($CC -dumpmachine | cut -d- -f1)"], [$1=no])
  AM_CONDITIONAL([$2], [test "$$1" != no])
])

# FJ_REQUIRE(WHAT, CONDITION, DETAIL)
# Stops, naming WHAT and DETAIL, unless the preprocessor finds CONDITION true.
AC_DEFUN([FJ_REQUIRE], [
  AC_MSG_CHECKING([for $1])
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[
#include <limits.h>
#if !($2)
#error
#endif]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([libfj needs $1, but $3])])
])

# FJ_TEST_COMPILERS
# Sets TEST_CC, TEST_CXX and TEST_FC. Most tests are programs for GCC 12's OpenMP, so where another
# compiler builds the library, they use the system's GCC if that is new enough.
AC_DEFUN([FJ_TEST_COMPILERS], [
  AC_ARG_VAR([TEST_CC], [C compiler for the tests' OpenMP programs])
  fj_is_new_gcc() { test "$(echo __GNUC__ | $[]1 -E -P - 2>/dev/null)" -ge 12 2>/dev/null; }
  TEST_CXX=$CXX TEST_FC=$FC
  AC_MSG_CHECKING([which compiler builds the tests])
  AS_IF([test -z "$TEST_CC"], [
    TEST_CC=$CC
    AS_IF([test "$cross_compiling" = no && ! fj_is_new_gcc "$CC" && fj_is_new_gcc gcc], [
      TEST_CC=gcc TEST_CXX=no TEST_FC=no
      ! command -v g++ >/dev/null || TEST_CXX=g++
      ! command -v gfortran >/dev/null || TEST_FC=gfortran
    ])
  ])
  AC_MSG_RESULT([$TEST_CC])
  AC_SUBST([TEST_CXX])
  AC_SUBST([TEST_FC])
])
