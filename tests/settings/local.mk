TESTS += \
	tests/settings/allocators.c \
	tests/settings/binding.sh \
	tests/settings/display.c \
	tests/settings/environment.sh \
	tests/settings/first_call.c \
	tests/settings/kmp_variables.sh \
	tests/settings/late_load.sh \
	tests/settings/masks.c \
	tests/settings/place_lists.c \
	tests/settings/quota.c \
	tests/settings/routines.c \
	tests/settings/scalars.c
EXTRA_DIST += \
	tests/settings/fixture.h \
	tests/settings/fuzz/format.c \
	tests/settings/fuzz/fuzz.h \
	tests/settings/fuzz/kernel_files.c \
	tests/settings/fuzz/places.c \
	tests/settings/fuzz/run \
	tests/settings/fuzz/seeds.txt \
	tests/settings/fuzz/values.c \
	tests/settings/placements.c \
	tests/settings/probe.c

.PHONY: fuzz
fuzz:
	CC='$(CC)' bash $(srcdir)/tests/settings/fuzz/run
