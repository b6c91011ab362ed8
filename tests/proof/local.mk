# See docs/testing.md.
TESTS += tests/proof/torture.sh
EXTRA_DIST += tests/proof/many_cpus.c tests/proof/torture/torture.h tests/proof/torture/main.c \
	tests/proof/torture/work.c tests/proof/torture/tasks.c tests/proof/torture/graphs.c \
	tests/proof/torture/teams.c tests/proof/torture/loops.c

# Each of these is a build tree under proof/, with its options for configure.
proof_trees = checks counters tsan asan aarch64
checks_options = --enable-checks CFLAGS='-O2 -g'
counters_options = --enable-counters CFLAGS='-O1 -g'
tsan_options = CFLAGS='-O1 -g -fsanitize=thread'
asan_options = --enable-checks CFLAGS='-O1 -g -fsanitize=address,undefined'
aarch64_options = --host=aarch64-linux-gnu CC=aarch64-linux-gnu-gcc CFLAGS=-O2

# configure refuses a source tree that is itself configured, so that one is copied.
proof_source = $(if $(filter .,$(srcdir)),$(abs_builddir)/proof/source,$(abs_srcdir))

.PHONY: proof-source $(proof_trees:%=proof-tree-%) torture run-proof-script
proof-source:
	@test '$(srcdir)' != . || $(MAKE) $(AM_MAKEFLAGS) distdir distdir=proof/source

$(proof_trees:%=proof-tree-%): proof-tree-%: proof-source
	@$(MKDIR_P) proof/$* && cd proof/$* && { test -f Makefile || \
	    '$(proof_source)/configure' --quiet CC='$(CC)' CXX=no FC=no $($*_options); }
	@$(MAKE) $(AM_MAKEFLAGS) -s -C proof/$* $(LIBFJ) $(FILTER)

# Unlike `make check`, this shows a script's output as it comes.
run-proof-script: $(LIBFJ) $(FILTER)
	@$(AM_TESTS_ENVIRONMENT) $(run_test) $(srcdir)/tests/proof/$(SCRIPT)

# $(call proof_script,TREE,SCRIPT)
proof_script = $(MAKE) $(AM_MAKEFLAGS) -s -C $(1) run-proof-script SCRIPT=$(2)

DURATION = 24
SEED = 1
HOG = no
is_checked = $(findstring -DFJ_CHECKED,$(DEFS))

torture: $(if $(is_checked),,proof-tree-checks)
	+@TORTURE_SECONDS='$(DURATION)' TORTURE_SEED='$(SEED)' TORTURE_HOG='$(HOG)' FJ_TEST_DEADLINE=0 \
	    $(call proof_script,$(if $(is_checked),.,proof/checks),torture.sh)

distclean-local: distclean-proof
.PHONY: distclean-proof
distclean-proof:
	rm -rf proof
