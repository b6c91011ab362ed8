libfj_la_SOURCES += \
	omp/observe/accesses.c omp/observe/accesses.h \
	omp/observe/constructs.c omp/observe/constructs.h \
	omp/observe/elf.c omp/observe/elf.h \
	omp/observe/hooks.h \
	omp/observe/lines.c omp/observe/lines.h \
	omp/observe/loops.c omp/observe/loops.h \
	omp/observe/process.c omp/observe/process.h \
	omp/observe/record.c omp/observe/record.h \
	omp/observe/regions.c \
	omp/observe/sanitizer.c \
	omp/observe/summary.c omp/observe/summary.h \
	omp/observe/tasks.c omp/observe/tasks.h \
	omp/observe/text.c omp/observe/text.h \
	omp/observe/trace.c omp/observe/trace.h \
	omp/observe/trace_file.c omp/observe/trace_file.h \
	omp/observe/track.c omp/observe/track.h
