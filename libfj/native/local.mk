native_headers = libfj/fj.h libfj/fj.hpp libfj/fj_algorithms.hpp libfj/fj_pool.hpp \
	libfj/fj_task_set.hpp libfj/fj_tasks.hpp
include_HEADERS += $(native_headers)
libfj_la_SOURCES += \
	libfj/native/blocking.c libfj/native/blocking.h \
	libfj/native/call.c libfj/native/call.h \
	libfj/native/common.c \
	libfj/native/fencing.c \
	libfj/native/fork.c libfj/native/fork.h \
	libfj/native/future.c \
	libfj/native/guard.c libfj/native/guard.h \
	libfj/native/handles.c libfj/native/handles.h \
	libfj/native/loops.c \
	libfj/native/misuse.c libfj/native/misuse.h \
	libfj/native/overtake.c libfj/native/overtake.h \
	libfj/native/pool.c libfj/native/pool.h \
	libfj/native/sets.c libfj/native/sets.h \
	libfj/native/slot.c libfj/native/slot.h \
	libfj/native/sort.c \
	libfj/native/submit.c libfj/native/submit.h \
	libfj/native/threads.c libfj/native/threads.h \
	libfj/native/work.c
