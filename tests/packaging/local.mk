TESTS += tests/packaging/install.sh tests/packaging/symbols.sh tests/packaging/quickstart.sh \
	tests/packaging/layers.sh tests/packaging/libomp_names.sh

# Each of these builds libfj again, so `make check` leaves them out.
packaging_tests = tests/packaging/release.sh tests/packaging/old_systems.sh \
	tests/packaging/debian.sh
EXTRA_DIST += $(packaging_tests) tests/packaging/conda.sh

.PHONY: check-packaging check-conda
check-packaging: all
	+@$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(packaging_tests)'

check-conda: all
	+@$(MAKE) $(AM_MAKEFLAGS) check TESTS=tests/packaging/conda.sh
