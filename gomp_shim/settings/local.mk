libfj_la_SOURCES += \
	gomp_shim/memory/allocator.c \
	gomp_shim/memory/allocator.h \
	gomp_shim/memory/blocks.c \
	gomp_shim/memory/scalars.c \
	gomp_shim/settings/affinity.c \
	gomp_shim/settings/affinity.h \
	gomp_shim/settings/affinity_format.c \
	gomp_shim/settings/affinity_format.h \
	gomp_shim/settings/binding.c \
	gomp_shim/settings/binding.h \
	gomp_shim/settings/icv_routines.c \
	gomp_shim/settings/place_routines.c \
	gomp_shim/settings/place_syntax.c \
	gomp_shim/settings/place_syntax.h \
	gomp_shim/settings/places.c \
	gomp_shim/settings/places.h \
	gomp_shim/settings/scan.c \
	gomp_shim/settings/scan.h \
	gomp_shim/settings/settings.c \
	gomp_shim/settings/settings.h \
	gomp_shim/settings/stripes.c \
	gomp_shim/settings/stripes.h \
	gomp_shim/settings/syntax.c \
	gomp_shim/settings/syntax.h \
	gomp_shim/settings/variables.c \
	gomp_shim/settings/variables.h
