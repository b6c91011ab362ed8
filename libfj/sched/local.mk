libfj_la_SOURCES += \
	libfj/sched/arena.c libfj/sched/arena.h \
	libfj/sched/barrier.c libfj/sched/barrier.h \
	libfj/sched/blocks.c libfj/sched/blocks.h \
	libfj/sched/cancel.h \
	libfj/sched/depend.c libfj/sched/depend.h \
	libfj/sched/deque.c libfj/sched/deque.h \
	libfj/sched/frame.c libfj/sched/frame.h \
	libfj/sched/graph.c libfj/sched/graph.h \
	libfj/sched/mailbox.c libfj/sched/mailbox.h \
	libfj/sched/nesting.h \
	libfj/sched/range.c libfj/sched/range.h \
	libfj/sched/scope.c libfj/sched/scope.h \
	libfj/sched/sequence.c libfj/sched/sequence.h \
	libfj/sched/sleep.c libfj/sched/sleep.h \
	libfj/sched/steal.c libfj/sched/steal.h \
	libfj/sched/task.h \
	libfj/sched/taskgroup.c libfj/sched/taskgroup.h \
	libfj/sched/threads.c libfj/sched/threads.h \
	libfj/sched/throttle.c libfj/sched/throttle.h \
	libfj/sched/victim.c libfj/sched/victim.h \
	libfj/sched/wait.c libfj/sched/wait.h \
	libfj/sched/worker.h
