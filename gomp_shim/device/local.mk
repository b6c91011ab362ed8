libfj_la_SOURCES += \
	gomp_shim/abi.h \
	gomp_shim/abi/constructs.h \
	gomp_shim/abi/loops.h \
	gomp_shim/abi/offload.h \
	gomp_shim/abi/routines.h
