libfj_la_SOURCES += \
	gomp_shim/batch.c gomp_shim/batch.h \
	gomp_shim/cancel.c gomp_shim/cancel.h \
	gomp_shim/critical.c \
	gomp_shim/depend.c gomp_shim/depend.h \
	gomp_shim/icvs.h \
	gomp_shim/initial.c gomp_shim/initial.h \
	gomp_shim/locks.c gomp_shim/locks.h \
	gomp_shim/loop.c gomp_shim/loop.h \
	gomp_shim/loop_entries.c \
	gomp_shim/ordered.c gomp_shim/ordered.h \
	gomp_shim/parallel.c gomp_shim/parallel.h \
	gomp_shim/place.h \
	gomp_shim/query.c \
	gomp_shim/reduction.c gomp_shim/reduction.h \
	gomp_shim/sections.c \
	gomp_shim/share.c gomp_shim/share.h \
	gomp_shim/task.c gomp_shim/task.h \
	gomp_shim/task_entries.c \
	gomp_shim/taskgroup.c gomp_shim/taskgroup.h \
	gomp_shim/taskloop.c \
	gomp_shim/team.c gomp_shim/team.h \
	gomp_shim/workers.c gomp_shim/workers.h
