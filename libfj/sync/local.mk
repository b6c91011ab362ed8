libfj_la_SOURCES += \
	libfj/sync/backoff.c libfj/sync/backoff.h \
	libfj/sync/cohort.c libfj/sync/cohort.h \
	libfj/sync/combining_tree.c libfj/sync/combining_tree.h \
	libfj/sync/eventcount.c libfj/sync/eventcount.h \
	libfj/sync/membarrier.c libfj/sync/membarrier.h \
	libfj/sync/lock.c libfj/sync/lock.h
