libfj_la_SOURCES += \
	libfj/base/atfork.c libfj/base/atfork.h \
	libfj/base/base.h \
	libfj/base/check.c libfj/base/check.h \
	libfj/base/environment.c libfj/base/environment.h \
	libfj/base/fail.c libfj/base/fail.h \
	libfj/base/sanitizer.c libfj/base/sanitizer.h \
	libfj/base/scan.c libfj/base/scan.h \
	libfj/base/split.h \
	libfj/base/thread.c libfj/base/thread.h \
	libfj/base/tuning.h \
	libfj/base/watch.h

# See libfj/base/sanitizer.c.
libfj_la_LDFLAGS += -Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=free \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign
