TESTS += tests/fjrun/launch.sh tests/fjrun/compare.sh tests/fjrun/verdicts.c tests/fjrun/python.sh
EXTRA_DIST += tests/fjrun/common.sh tests/fjrun/subject.c
