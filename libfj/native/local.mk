include_HEADERS += libfj/fj.h
libfj_la_SOURCES += \
	libfj/native/call.c libfj/native/call.h \
	libfj/native/common.c \
	libfj/native/fork.c libfj/native/fork.h \
	libfj/native/future.c \
	libfj/native/loops.c \
	libfj/native/pool.c libfj/native/pool.h \
	libfj/native/seat.c libfj/native/seat.h \
	libfj/native/sort.c \
	libfj/native/staff.c libfj/native/staff.h \
	libfj/native/submit.c libfj/native/submit.h
