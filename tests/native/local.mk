TESTS += tests/native/forks.c tests/native/errors.c tests/native/futures.c tests/native/pools.c \
	tests/native/algorithms.c tests/native/process.c tests/native/objects.cc \
	tests/native/sharing.c tests/native/limits.c tests/native/compatibility.c \
	tests/native/cxx_tasks.cc tests/native/cxx_algorithms.cc tests/native/cxx_pools.cc \
	tests/native/cxx_torture.cc \
	tests/native/header.sh tests/native/sanitizer.sh tests/native/torture.c
EXTRA_DIST += tests/native/native.h tests/native/native.hh tests/native/torture.h
