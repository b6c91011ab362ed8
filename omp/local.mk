libfj_la_SOURCES += \
	omp/bias.c omp/bias.h \
	omp/combiner.c omp/combiner.h \
	omp/progress.c omp/progress.h \
	omp/ranges.c omp/ranges.h \
	omp/cancel.c omp/cancel.h \
	omp/clauses.h \
	omp/combine.c omp/combine.h \
	omp/critical.c omp/critical.h \
	omp/depend.c omp/depend.h \
	omp/events.h \
	omp/foreign.c omp/foreign.h \
	omp/icvs.h \
	omp/initial.c omp/initial.h \
	omp/locks.c omp/locks.h \
	omp/loop.c omp/loop.h \
	omp/managed_reduction.c omp/managed_reduction.h \
	omp/nest_handles.c omp/nest_handles.h \
	omp/ordered.c omp/ordered.h \
	omp/parallel.c omp/parallel.h \
	omp/partition.h \
	omp/place.h \
	omp/query.c \
	omp/reduction.c omp/reduction.h \
	omp/routines.h \
	omp/share.c omp/share.h \
	omp/single.c omp/single.h \
	omp/task.c omp/task.h \
	omp/taskgroup.c omp/taskgroup.h \
	omp/taskloop.c omp/taskloop.h \
	omp/team.c omp/team.h \
	omp/team_pool.c omp/team_pool.h \
	omp/thread_ids.c omp/thread_ids.h \
	omp/threadprivate.c omp/threadprivate.h \
	omp/workers.c omp/workers.h
