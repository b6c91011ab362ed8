libfj_la_SOURCES += \
	omp/memory/allocator.c omp/memory/allocator.h \
	omp/memory/blocks.c omp/memory/blocks.h
