libfj_la_SOURCES += gomp_shim/observe/hooks.h gomp_shim/observe/process.c
