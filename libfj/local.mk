libfj_la_SOURCES += \
	libfj/backoff.c libfj/backoff.h \
	libfj/barrier.c libfj/barrier.h \
	libfj/base.h \
	libfj/blocks.c libfj/blocks.h \
	libfj/check.c libfj/check.h \
	libfj/crew.c libfj/crew.h \
	libfj/depend.c libfj/depend.h \
	libfj/deque.c libfj/deque.h \
	libfj/fail.c libfj/fail.h \
	libfj/frame.c libfj/frame.h \
	libfj/graph.c libfj/graph.h \
	libfj/lock.c libfj/lock.h \
	libfj/mailbox.c libfj/mailbox.h \
	libfj/os/os.c libfj/os/os.h \
	libfj/range.c libfj/range.h \
	libfj/sites.c libfj/sites.h \
	libfj/sleep.c libfj/sleep.h \
	libfj/steal.c libfj/steal.h \
	libfj/surplus.c libfj/surplus.h \
	libfj/task.h \
	libfj/thread.c libfj/thread.h \
	libfj/victim.c libfj/victim.h \
	libfj/wait.c libfj/wait.h \
	libfj/watch.h \
	libfj/worker.h
