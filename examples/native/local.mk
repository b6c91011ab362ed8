TESTS += examples/native/fib.c examples/native/sum.c examples/native/sort.c \
	examples/native/search.c examples/native/primes.c
