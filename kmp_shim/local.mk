libfj_la_SOURCES += \
	kmp_shim/abi.h \
	kmp_shim/affinity.c \
	kmp_shim/atomics.c \
	kmp_shim/collapse.c \
	kmp_shim/depend.c \
	kmp_shim/dispatch.c \
	kmp_shim/doacross.c \
	kmp_shim/error.c \
	kmp_shim/fortran.h \
	kmp_shim/locks.c \
	kmp_shim/loops.h \
	kmp_shim/memory.c \
	kmp_shim/microtask.c kmp_shim/microtask.h \
	kmp_shim/parallel.c \
	kmp_shim/routines.c \
	kmp_shim/settings.c \
	kmp_shim/static_loops.c \
	kmp_shim/synchronise.c \
	kmp_shim/taskgroup.c \
	kmp_shim/taskloop.c \
	kmp_shim/tasks.c kmp_shim/tasks.h

# Only GNU ld is known to take a version from a linker script's assignment.
libfj_la_LDFLAGS += -Wc,-fuse-ld=bfd -Wl,--version-script=$(srcdir)/kmp_shim/exports.map \
	-Wl,kmp_shim/aliases.ld
EXTRA_libfj_la_DEPENDENCIES += kmp_shim/exports.map kmp_shim/aliases.ld
EXTRA_DIST += kmp_shim/exports.map kmp_shim/aliases.awk
CLEANFILES += kmp_shim/aliases.ld

kmp_shim/aliases.ld: kmp_shim/aliases.awk $(EXPORT_MAP)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	    $(AWK) -f $(srcdir)/kmp_shim/aliases.awk $(EXPORT_MAP) >$@.tmp && mv $@.tmp $@
