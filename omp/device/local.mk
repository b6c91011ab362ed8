libfj_la_SOURCES += \
	omp/device/interop.c \
	omp/device/memory.c omp/device/memory.h \
	omp/device/numbers.c omp/device/numbers.h \
	omp/device/target.c omp/device/target.h \
	omp/device/teams.c omp/device/teams.h
