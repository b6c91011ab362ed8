libfj_la_SOURCES += \
	gomp_shim/abi.h \
	gomp_shim/abi/constructs.h \
	gomp_shim/abi/loops.h \
	gomp_shim/abi/offload.h \
	gomp_shim/abi/openacc.h \
	gomp_shim/abi/routines.h \
	gomp_shim/device/images.c \
	gomp_shim/device/interop.c \
	gomp_shim/device/maps.h \
	gomp_shim/device/memory.c \
	gomp_shim/device/numbers.c \
	gomp_shim/device/numbers.h \
	gomp_shim/device/openacc/constructs.c \
	gomp_shim/device/openacc/data.c \
	gomp_shim/device/openacc/events.c \
	gomp_shim/device/openacc/events.h \
	gomp_shim/device/openacc/host.c \
	gomp_shim/device/openacc/host.h \
	gomp_shim/device/openacc/queues.c \
	gomp_shim/device/plugin.c \
	gomp_shim/device/target.c \
	gomp_shim/device/teams.c \
	gomp_shim/error.c \
	gomp_shim/fortran/binding.h \
	gomp_shim/fortran/openacc.c \
	gomp_shim/fortran/openmp.c
