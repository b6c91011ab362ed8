libfj_la_SOURCES += \
	omp/device/interop.c \
	omp/device/maps.h \
	omp/device/memory.c \
	omp/device/numbers.c omp/device/numbers.h \
	omp/device/target.c \
	omp/device/teams.c
