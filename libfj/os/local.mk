libfj_la_SOURCES += \
	libfj/os/cgroup.c libfj/os/cgroup.h \
	libfj/os/cpu_set.c libfj/os/cpu_set.h \
	libfj/os/cpus.c libfj/os/cpus.h \
	libfj/os/fp_mode.h \
	libfj/os/float_mode.h \
	libfj/os/locality.c libfj/os/locality.h \
	libfj/os/machine.c libfj/os/machine.h \
	libfj/os/mask.c libfj/os/mask.h \
	libfj/os/membarrier.c libfj/os/membarrier.h \
	libfj/os/objects.c libfj/os/objects.h \
	libfj/os/os.c libfj/os/os.h \
	libfj/os/topology.c libfj/os/topology.h
