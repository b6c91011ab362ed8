libfj_la_SOURCES += \
	gomp_shim/abi.h \
	gomp_shim/abi/acc_profiling.h \
	gomp_shim/abi/acc_routines.h \
	gomp_shim/abi/constructs.h \
	gomp_shim/abi/loops.h \
	gomp_shim/abi/offload.h \
	gomp_shim/abi/openacc.h \
	gomp_shim/abi/routines.h \
	gomp_shim/allocate.c \
	gomp_shim/depend_array.c gomp_shim/depend_array.h \
	gomp_shim/device/async.c \
	gomp_shim/device/images.c \
	gomp_shim/device/maps.h \
	gomp_shim/device/plugin.c \
	gomp_shim/device/target.c \
	gomp_shim/device/teams.c \
	gomp_shim/error.c \
	gomp_shim/fortran/binding.h \
	gomp_shim/fortran/openacc.c \
	gomp_shim/fortran/openmp.c \
	gomp_shim/lock_entries.c \
	gomp_shim/fortran/scalars.c \
	gomp_shim/loop_entries.c \
	gomp_shim/ordered_entries.c \
	gomp_shim/reduction_descriptor.c gomp_shim/reduction_descriptor.h \
	gomp_shim/section_entries.c \
	gomp_shim/openacc/constructs.c \
	gomp_shim/openacc/data.c \
	gomp_shim/openacc/events.c gomp_shim/openacc/events.h \
	gomp_shim/openacc/host.c gomp_shim/openacc/host.h \
	gomp_shim/openacc/queues.c \
	gomp_shim/parallel_entries.c \
	gomp_shim/task_flags.h \
	gomp_shim/taskloop_entries.c \
	gomp_shim/task_entries.c
