# The many-core simulator and its kernels. See README.md here.
scaling_dir = $(abs_srcdir)/bench/scaling
scaling_groups = $(basename $(notdir $(wildcard $(scaling_dir)/kernels/*.c)))
scaling_common = $(addprefix $(scaling_dir)/,main.c kernel.h meter.h kernels/shapes.h)
scaling_cc = $(CC) -D_GNU_SOURCE -I$(abs_srcdir) -I$(abs_srcdir)/libfj $(AM_CFLAGS) -O2 -g
EXTRA_DIST += bench/scaling bench/scaling.py bench/driver/cores.py bench/driver/curves.py

# Given when compiling alone, these add the sanitizer's hooks but do not link its library.
SIMULATED_FLAGS = -fsanitize=thread -Wno-tsan -U_FORTIFY_SOURCE -fno-builtin-memcpy \
	-include $(scaling_dir)/builtins.h
MACHINE = bench/scaling/simulated/libmachine.so
PEERS = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/libfj/simulator

$(MACHINE): $(wildcard $(scaling_dir)/machine/*) $(scaling_dir)/meter.h
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(scaling_cc) -flto -fPIC -shared -fno-semantic-interposition \
	    -fno-strict-aliasing -Wl,-z,now -Wl,-soname,$(@F) $(filter %.c,$^) -o $@

# $(call with_libfj,TREE): the native groups alone link libfj. The others get a runtime as they start.
with_libfj = $(if $(filter native%,$*),-L$1/lib -Xlinker -rpath=$1/lib -lfj)

bench/scaling/simulated/%: $(scaling_dir)/kernels/%.c $(scaling_common) | $(MACHINE) proof-tree-simulated
	$(AM_V_CCLD)$(scaling_cc) -fopenmp $(SIMULATED_FLAGS) -c $< -o $@.o && \
	$(scaling_cc) -fopenmp $(SIMULATED_FLAGS) -c $(scaling_dir)/main.c -o $@-main.o && \
	$(scaling_cc) -fopenmp $@.o $@-main.o $(MACHINE) -Wl,-rpath,'$$ORIGIN' \
	    $(call with_libfj,$(abs_builddir)/proof/simulated) -o $@

bench/scaling/real/%: $(scaling_dir)/kernels/%.c $(scaling_common) $(scaling_dir)/real.c | $(LIBFJ)
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && \
	$(scaling_cc) -fopenmp $(filter %.c,$^) $(call with_libfj,$(abs_builddir)) -o $@

.PHONY: scaling scaling-chart scaling-programs scaling-peers bench-scaling clean-scaling
scaling-programs: proof-tree-simulated $(MACHINE) $(scaling_groups:%=bench/scaling/simulated/%)
scaling-peers: $(MACHINE)
	@$(scaling_dir)/build-peers '$(PEERS)' $(MACHINE) $(SIMULATED_FLAGS)

scaling: scaling-programs $(if $(filter --alone,$(SCALING_ARGS)),,scaling-peers)
	@$(srcdir)/bench/scaling.py --peers '$(PEERS)' $(SCALING_ARGS)

scaling-chart: scaling-programs scaling-peers
	@$(srcdir)/bench/scaling.py --peers '$(PEERS)' --scatter --chart $(srcdir)/docs/scaling.svg \
	    $(addprefix -m chiplets-,16 32 64 128 256) tasks graphs teams loops locks

bench-programs: $(scaling_groups:%=bench/scaling/real/%)
bench-scaling: $(scaling_groups:%=bench/scaling/real/%) $(FILTER)
	@$(srcdir)/bench/scaling.py --real $(SCALING_ARGS)

clean-local: clean-scaling
clean-scaling:
	rm -rf bench/scaling/simulated bench/scaling/real
