// The same source, compiled as C++.
#include "bench/native/libfj.c" // NOLINT(bugprone-suspicious-include)
