ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)
AM_CFLAGS = -std=gnu11 -Wall -Wextra -pthread

lib_LTLIBRARIES = libfj.la
libfj_la_SOURCES =
libfj_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden -fno-semantic-interposition -fno-plt
libfj_la_LDFLAGS = -version-info 1:0:0 -Wl,-z,nodelete -Wl,-Bsymbolic-functions

include libfj/local.mk
include gomp_shim/local.mk
include gomp_shim/settings/local.mk
include gomp_shim/device/local.mk
