TESTS += examples/native/fib.c examples/native/sum.c examples/native/sort.c \
	examples/native/search.c examples/native/primes.c

# Programs of several files, each tested through its main file.
TESTS += examples/native/game/main.c examples/native/words/main.cc
EXTRA_DIST += examples/native/game/game.h examples/native/game/crosses.c \
	examples/native/game/noughts.c examples/native/words/index.hh examples/native/words/index.cc
