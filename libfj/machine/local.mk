libfj_la_SOURCES += \
	libfj/cpus.h \
	libfj/machine/cgroup.c \
	libfj/machine/cgroup.h \
	libfj/machine/cpu_set.c \
	libfj/machine/cpu_set.h \
	libfj/machine/cpus.c \
	libfj/machine/mask.c \
	libfj/machine/mask.h \
	libfj/machine/topology.c \
	libfj/machine/topology.h \
	libfj/os/machine.c \
	libfj/os/machine.h
