# The native API against Java's ForkJoinPool and oneTBB, where those are installed.
BENCH_NATIVE = $(BENCH_HARNESS) bench/native/kernels.h

BENCH_BINARIES += bench/native/latency
if HAVE_CXX
BENCH_BINARIES += bench/native/serial bench/native/libfj bench/native/libfj-cxx
if HAVE_TBB
BENCH_BINARIES += bench/native/tbb
endif
endif
if HAVE_JAVA
BENCH_CLASSES = bench/native/Native.class
endif

bench_native_serial_SOURCES = $(BENCH_NATIVE) bench/native/serial.cc
bench_native_serial_CXXFLAGS = $(AM_CXXFLAGS) $(BENCH_FLAGS)
bench_native_libfj_SOURCES = $(BENCH_NATIVE) bench/native/libfj.c
bench_native_libfj_CFLAGS = $(AM_CFLAGS) $(BENCH_FLAGS)
bench_native_libfj_LDFLAGS = -no-install
bench_native_libfj_LDADD = libfj.la
bench_native_libfj_cxx_SOURCES = $(BENCH_NATIVE) bench/native/recursions.hh bench/native/libfj_cxx.cc
bench_native_libfj_cxx_CXXFLAGS = $(AM_CXXFLAGS) $(BENCH_FLAGS)
bench_native_libfj_cxx_LDFLAGS = -no-install
bench_native_libfj_cxx_LDADD = libfj.la
bench_native_latency_SOURCES = bench/native/latency.c
bench_native_latency_LDFLAGS = -no-install
bench_native_latency_LDADD = libfj.la
bench_native_tbb_SOURCES = $(BENCH_NATIVE) bench/native/recursions.hh bench/native/tbb.cc
bench_native_tbb_CXXFLAGS = $(AM_CXXFLAGS) $(BENCH_FLAGS)
bench_native_tbb_LDADD = -ltbb

bench/native/Native.class: bench/native/Native.java
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(JAVAC) -d $(@D) $<

EXTRA_DIST += bench/native/Native.java bench/driver/native.py
CLEANFILES += bench/native/*.class
