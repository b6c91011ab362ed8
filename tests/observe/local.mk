TESTS += tests/observe/stats.py tests/observe/timeline.py tests/observe/work_and_span.py \
	tests/observe/causes.py tests/observe/sanitizer.py tests/observe/ompt.py
EXTRA_DIST += tests/observe/observe.py tests/observe/scenes.h tests/observe/processes.c \
	tests/observe/stages.h tests/observe/orderings.c tests/observe/races.c tests/observe/spans.c \
	tests/observe/losses.c tests/observe/names.cc tests/observe/pool.c tests/observe/tool.c
