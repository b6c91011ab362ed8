TESTS += tests/packaging/install.sh tests/packaging/symbols.sh tests/packaging/quickstart.sh \
	tests/packaging/layers.sh tests/packaging/libomp_names.sh

# Most of these build libfj again, so `make check` leaves them out.
packaging_tests = tests/packaging/release.sh tests/packaging/old_systems.sh \
	tests/packaging/debian.sh tests/packaging/conda_switch.sh
EXTRA_DIST += $(packaging_tests) tests/packaging/conda.sh

.PHONY: check-packaging check-conda
check-packaging: all
	+@$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(packaging_tests)'

check-conda: all
	+@$(MAKE) $(AM_MAKEFLAGS) check TESTS=tests/packaging/conda.sh
