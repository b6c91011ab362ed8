TESTS += \
	tests/device/exports.sh \
	tests/device/fortran_displays.c \
	tests/device/memory.c \
	tests/device/messages.c \
	tests/device/new_gcc.c \
	tests/device/new_gfortran.f90 \
	tests/device/objects.cc \
	tests/device/old_compilers.c \
	tests/device/omp_module.f90 \
	tests/device/openacc.c \
	tests/device/openacc_events.c \
	tests/device/openacc_module.f90 \
	tests/device/openacc_tools.sh \
	tests/device/prototypes.sh \
	tests/device/target.c \
	tests/device/teams.c
