libfj_la_SOURCES +=
