# Each directory's local.mk adds its files to the lists that start here.

ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)
WARNINGS = -Wall -Wextra $(WERROR)
AM_CFLAGS = -std=gnu11 $(WARNINGS) $(OTHER_CFLAGS) -pthread
AM_CXXFLAGS = -std=gnu++17 $(WARNINGS) -pthread
AM_FCFLAGS = $(WARNINGS)
ARFLAGS = cr

# $(call relative,FROM,TO): installed files find each other so, and the tree can be moved.
relative = $(shell realpath -m -s --relative-to='$1' '$2')

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
check_LTLIBRARIES =
check_SCRIPTS =
check_DATA =
noinst_DATA =
include_HEADERS =
noinst_HEADERS =
dist_man_MANS =
dist_doc_DATA =
TESTS =
BUILT_SOURCES =
EXTRA_DIST = quickstart
CLEANFILES = $(EXTRA_PROGRAMS)

lib_LTLIBRARIES = libfj.la
libfj_la_SOURCES =
libfj_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden -fno-semantic-interposition
# initfirst: see the environment before other libraries' constructors change it.
# nodelete: workers outlive dlclose.
libfj_la_LDFLAGS = -version-info 1:0:0 -Wl,--version-script=$(EXPORT_MAP) \
	-Wl,-z,initfirst -Wl,-z,nodelete -Wl,-z,noseparate-code -Wl,-Bsymbolic-functions
EXTRA_libfj_la_DEPENDENCIES = $(EXPORT_MAP)

include libfj/base/local.mk
include libfj/os/local.mk
include libfj/sync/local.mk
include libfj/sched/local.mk
include libfj/native/local.mk
include omp/local.mk
include omp/settings/local.mk
include omp/memory/local.mk
include omp/device/local.mk
include omp/observe/local.mk
include gomp_shim/local.mk
include gomp_shim/abi/local.mk
include kmp_shim/local.mk
include tools/local.mk
include tools/reports/local.mk
include packaging/filters.mk
include packaging/local.mk
include tests/local.mk
include tests/settings/local.mk
include tests/device/local.mk
include tests/llvm/local.mk
include tests/native/local.mk
include tests/observe/local.mk
include tests/proof/local.mk
include tests/fjrun/local.mk
include tests/packaging/local.mk
include examples/local.mk
include examples/native/local.mk
include bench/local.mk
include bench/native/local.mk
include bench/scaling/local.mk
include docs/local.mk
