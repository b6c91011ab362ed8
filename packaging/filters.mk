# A filter has another runtime's name and versions, and sends every lookup to libfj.so.1. They are
# linked without libtool, which would tie them to one prefix and add a libgomp.so.

# The build tree mirrors the installed one: bin/fjrun, lib/libfj.so.1 and the filters.
LIBFJ = lib/libfj.so
FILTER = lib/libfj/libgomp.so.1
filterdir = $(libdir)/libfj
filter_SCRIPTS = $(FILTER) lib/libfj/libomp.so lib/libfj/libomp.so.5

# fjrun preloads libgomp-fj.so.1 when the path has spaces. libiomp5.so is a link as LLVM's is, or
# threadpoolctl would warn of two runtimes.
link_filters = $(LN_S) -f libgomp.so.1 '$1/libgomp-fj.so.1' && $(LN_S) -f libomp.so '$1/libiomp5.so'
filter_links = libgomp-fj.so.1 libiomp5.so

noinst_DATA += $(LIBFJ)
EXTRA_DIST += packaging/filter.awk
CLEANFILES += $(LIBFJ) $(LIBFJ).1 $(filter_SCRIPTS) $(addprefix lib/libfj/,$(filter_links)) \
	packaging/exports packaging/libgomp.c packaging/libomp.c packaging/*.o packaging/versions.map

$(LIBFJ): | libfj.la
	$(AM_V_GEN)$(MKDIR_P) lib && $(LN_S) -f ../.libs/libfj.so.1 $@.1 && $(LN_S) -f libfj.so.1 $@

# Without the addresses, so that it changes only when the exports do.
packaging/exports: libfj.la
	$(AM_V_at)$(MKDIR_P) $(@D) && LC_ALL=C $(OBJDUMP) -T .libs/libfj.so.1 >$@.raw && \
	    $(AWK) '/^[0-9a-f]+ / { $$1 = 0; if (/ DF /) $$(NF - 2) = 0; print }' $@.raw | \
	    LC_ALL=C sort >$@.new && rm $@.raw && if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

make_filter = $(AM_V_GEN)$(AWK) -f $(srcdir)/packaging/filter.awk $1 packaging/exports >$@.tmp && \
	mv $@.tmp $@

packaging/versions.map: packaging/filter.awk packaging/exports
	$(call make_filter,script=1)

packaging/libgomp.c packaging/libomp.c: packaging/%.c: packaging/filter.awk packaging/exports
	$(call make_filter,runtime=$*)

packaging/libgomp.o packaging/libomp.o: %.o: %.c
	$(AM_V_CC)$(CC) -fPIC -fno-asynchronous-unwind-tables -c $< -o $@

# It needs libfj.so.1 as well as filtering on it, or dlopen would crash before glibc 2.32.
link_filter = $(AM_V_CCLD)$(MKDIR_P) $(@D) && $(CC) -shared -nostdlib $(LDFLAGS) -o $@ $< \
	-Wl,--version-script=packaging/versions.map,-soname,$(@F),-z,noseparate-code,-z,norelro \
	-Wl,-F,libfj.so.1,--no-as-needed $(LIBFJ).1 -Wl,--enable-new-dtags,-rpath,'$$ORIGIN/..:$$ORIGIN'

$(FILTER): packaging/libgomp.o packaging/versions.map | $(LIBFJ)
	$(link_filter)
	$(AM_V_at)$(call link_filters,$(@D))

lib/libfj/libomp.so lib/libfj/libomp.so.5: packaging/libomp.o packaging/versions.map | $(LIBFJ)
	$(link_filter)

install-data-hook:
	$(call link_filters,$(DESTDIR)$(filterdir))

uninstall-hook:
	for link in $(filter_links); do rm -f '$(DESTDIR)$(filterdir)/'$$link; done
