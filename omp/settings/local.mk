libfj_la_SOURCES += \
	omp/settings/affinity.c omp/settings/affinity.h \
	omp/settings/affinity_format.c omp/settings/affinity_format.h \
	omp/settings/binding.c omp/settings/binding.h \
	omp/settings/homes.c omp/settings/homes.h \
	omp/settings/icv_routines.c \
	omp/settings/kmp_places.c omp/settings/kmp_places.h \
	omp/settings/origin.c omp/settings/origin.h \
	omp/settings/place_routines.c \
	omp/settings/place_syntax.c omp/settings/place_syntax.h \
	omp/settings/places.c omp/settings/places.h \
	omp/settings/settings.c omp/settings/settings.h \
	omp/settings/stripes.c omp/settings/stripes.h \
	omp/settings/syntax.c omp/settings/syntax.h \
	omp/settings/variables.c omp/settings/variables.h
