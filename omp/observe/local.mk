libfj_la_SOURCES += \
	omp/observe/dependences.c \
	omp/observe/listener.h \
	omp/observe/notify.h \
	omp/observe/records.h \
	omp/observe/regions.c \
	omp/observe/sanitizer.c \
	omp/observe/start.c \
	omp/observe/tasks.c \
	omp/observe/timing.h \
	omp/observe/work.c \
	omp/ompt/callbacks.c \
	omp/ompt/inquiry.c \
	omp/ompt/tool.c omp/ompt/tool.h

# In a folder of their own, so that they hide no compiler's.
omptdir = $(includedir)/libfj-ompt
ompt_HEADERS = omp/ompt/omp-tools.h omp/ompt/omp-tools-devices.h
