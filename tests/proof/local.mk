# See docs/testing.md.
TESTS += tests/proof/torture.sh tests/proof/victims.c
EXTRA_DIST += tests/proof/many_cpus.c tests/proof/valgrind.supp \
	tests/proof/torture/torture.h tests/proof/torture/main.c tests/proof/torture/work.c \
	tests/proof/torture/tasks.c tests/proof/torture/graphs.c tests/proof/torture/teams.c \
	tests/proof/torture/loops.c tests/proof/torture/blocking.c \
	tests/proof/simulated.sh tests/proof/planted.tsv tests/proof/shutdown.c \
	tests/proof/models/lock.pml tests/proof/models/bias.pml \
	tests/proof/models.sh tests/proof/models/barrier.pml tests/proof/models/deque.pml \
	tests/proof/models/sleep.pml tests/proof/models/tree.pml \
	tests/proof/models/workers.pml

# Each of these is a build tree under proof/, with its options for configure.
proof_trees = checks simulated tsan asan aarch64
checks_options = --enable-checks CFLAGS='-O2 -g'
simulated_options = CPPFLAGS='$(SIMULATED_FLAGS)' CFLAGS='-O2 -g'
# The delays of a checked build make system calls, which would order the threads and hide races.
tsan_options = CFLAGS='-O1 -g -fsanitize=thread'
asan_options = --enable-checks CFLAGS='-O1 -g -fsanitize=address,undefined'
aarch64_options = --host=aarch64-linux-gnu CC=aarch64-linux-gnu-gcc CXX=no CFLAGS=-O2

# configure refuses a source tree that is itself configured, so that one is copied.
proof_source = $(if $(filter .,$(srcdir)),$(abs_builddir)/proof/source,$(abs_srcdir))
proof_make = $(MAKE) $(AM_MAKEFLAGS) -s --no-print-directory
proof_targets = torture torture-simulated planted models check-tsan check-asan check-valgrind check-aarch64

.PHONY: proof $(proof_targets) proof-source $(proof_trees:%=proof-tree-%) proof-script
proof:
	+@for target in $(proof_targets); do echo "make $$target"; $(proof_make) $$target || exit; done

proof-source:
	+@test '$(srcdir)' != . || { $(MKDIR_P) proof && $(proof_make) distdir distdir=proof/source; }

# Without --as-needed, which GCC drops for sanitizers, linked tests would load the real libgomp too.
$(proof_trees:%=proof-tree-%): proof-tree-%: proof-source
	@$(MKDIR_P) proof/$* && cd proof/$* && { test -f Makefile || \
	    '$(proof_source)/configure' --quiet CC='$(CC)' FC=no LDFLAGS=-Wl,--as-needed \
	        $($*_options); }
	+@$(proof_make) -C proof/$* $(LIBFJ) $(FILTER) $($*_variables) >/dev/null

# The library calls the machine while it is being relocated, so the machine must come first.
simulated_variables = LIBS='-L$(abs_builddir)/$(dir $(MACHINE)) -lmachine'
proof-tree-simulated: $(MACHINE)

# Unlike `make check`, this shows a script's output as it comes.
proof-script:
	@$(AM_TESTS_ENVIRONMENT) $(run_test) $(srcdir)/tests/proof/$(SCRIPT)

DURATION = 30
SEED = 1
HOG = no
native_torture = tests/native/torture.c tests/native/cxx_torture.cc
is_checked = $(findstring -DFJ_CHECKED,$(DEFS))
torture_make = $(proof_make) -C $(if $(is_checked),.,proof/checks)

# The checked build and this one get half the time each. Two native programs run in each, and
# so get a fifth in all. A hog on each CPU lasts as long as this shell.
torture: $(LIBFJ) $(if $(is_checked),,proof-tree-checks)
	+@test '$(HOG)' = no || for cpu in $$(seq $$(nproc)); do \
	    while kill -0 $$$$; do :; done 2>/dev/null & done; \
	export TORTURE_SEED='$(SEED)' FJ_TEST_DEADLINE=0 VERBOSE=1; \
	for make in '$(torture_make)' '$(proof_make)'; do \
	    TORTURE_SECONDS=$$(($(DURATION) * 2 / 5)) $$make proof-script SCRIPT=torture.sh && \
	    TORTURE_SECONDS=$$((($(DURATION) + 19) / 20)) $$make check TESTS='$(native_torture)' || exit; \
	done

COUNT = 40
torture-simulated planted: proof-tree-simulated
	+@TORTURE_SEED='$(SEED)' TORTURE_COUNT='$(COUNT)' PLANTED=$(if $(filter planted,$@),yes,no) \
	    FJ_TEST_DEADLINE=0 $(proof_make) proof-script SCRIPT=simulated.sh

models:
	+@$(proof_make) proof-script SCRIPT=models.sh

# The tests of the scheduler. Most others study what these tools change: memory, stacks and fork.
PROOF_TESTS = tests/proof/torture.sh \
	$(filter tests/tasks/%.c tests/loops/%.c tests/teams/%.c tests/native/%.c tests/native/cxx_t%,$(TESTS))
VALGRIND_TESTS = tests/proof/torture.sh tests/native/torture.c tests/tasks/reductions.c
proof_check = VERBOSE=1 FJ_TEST_DEADLINE=300 $(proof_make) check

check-tsan check-asan: check-%: proof-tree-%
	+@FJ_TEST_WAYS=linked $(proof_check) -C proof/$* TESTS='$(PROOF_TESTS)'

check-aarch64: proof-tree-aarch64
	+@FJ_TEST_WAYS=linked FJ_TEST_EMULATOR='qemu-aarch64 -L /usr/aarch64-linux-gnu' \
	    $(proof_check) -C proof/aarch64 TESTS='$(PROOF_TESTS)'

# Small stacks, since valgrind marks every byte of each.
valgrind = env OMP_STACKSIZE=512K valgrind --quiet --error-exitcode=1 --leak-check=full \
	--fair-sched=yes --max-threads=1000 --suppressions=$(abs_srcdir)/tests/proof/valgrind.supp

check-valgrind:
	+@FJ_TEST_WAYS=linked FJ_TEST_EMULATOR='$(valgrind)' $(proof_check) TESTS='$(VALGRIND_TESTS)'

distclean-local:
	rm -rf proof
