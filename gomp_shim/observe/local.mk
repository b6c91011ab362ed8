libfj_la_SOURCES += \
	gomp_shim/observe/accesses.c gomp_shim/observe/accesses.h \
	gomp_shim/observe/constructs.c gomp_shim/observe/constructs.h \
	gomp_shim/observe/elf.c gomp_shim/observe/elf.h \
	gomp_shim/observe/hooks.h \
	gomp_shim/observe/lines.c gomp_shim/observe/lines.h \
	gomp_shim/observe/loops.c gomp_shim/observe/loops.h \
	gomp_shim/observe/process.c gomp_shim/observe/process.h \
	gomp_shim/observe/record.c gomp_shim/observe/record.h \
	gomp_shim/observe/regions.c \
	gomp_shim/observe/sanitizer.c \
	gomp_shim/observe/summary.c gomp_shim/observe/summary.h \
	gomp_shim/observe/tasks.c gomp_shim/observe/tasks.h \
	gomp_shim/observe/text.c gomp_shim/observe/text.h \
	gomp_shim/observe/trace.c gomp_shim/observe/trace.h \
	gomp_shim/observe/trace_file.c gomp_shim/observe/trace_file.h \
	gomp_shim/observe/track.c gomp_shim/observe/track.h \
	libfj/os/reports.c libfj/os/reports.h \
	libfj/sanitizer.c libfj/sanitizer.h

# See libfj/sanitizer.c.
libfj_la_LDFLAGS += -Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=free \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=reallocarray,--wrap=posix_memalign
