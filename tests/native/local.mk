TESTS += tests/native/forks.c tests/native/errors.c tests/native/futures.c tests/native/pools.c \
	tests/native/algorithms.c tests/native/process.c tests/native/objects.cc \
	tests/native/header.sh tests/native/sanitizer.sh tests/native/torture.c
EXTRA_DIST += tests/native/native.h
