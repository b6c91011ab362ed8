TESTS += tests/packaging/install.sh tests/packaging/symbols.sh tests/packaging/quickstart.sh \
	tests/packaging/layers.sh
EXTRA_DIST += tests/packaging/release.sh

# This builds libfj three more times, so `make check` leaves it out.
.PHONY: check-packaging
check-packaging: all
	+@$(MAKE) $(AM_MAKEFLAGS) check TESTS=tests/packaging/release.sh
