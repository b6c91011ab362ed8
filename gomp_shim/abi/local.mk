EXPORT_MAP = $(srcdir)/gomp_shim/abi/exports.map
EXTRA_DIST += gomp_shim/abi/exports.map gomp_shim/abi/placeholders.awk

# The build tree mirrors the installed one: bin/fjrun, lib/libfj.so.1 and the filter.
LIBFJ = lib/libfj.so
FILTER = lib/libfj/libgomp.so.1
FILTER_ALIAS = lib/libfj/libgomp-fj.so.1
noinst_DATA += $(LIBFJ)
CLEANFILES += $(LIBFJ) $(LIBFJ).1 $(FILTER) $(FILTER_ALIAS) gomp_shim/abi/placeholders.c

$(LIBFJ): | libfj.la
	$(AM_V_GEN)$(MKDIR_P) lib && $(LN_S) -f ../.libs/libfj.so.1 $@.1 && $(LN_S) -f libfj.so.1 $@

# The filter has libgomp's name and versions, and sends every lookup to libfj.so.1. It is linked
# without libtool, which would tie it to one prefix and add a libgomp.so.
filterdir = $(libdir)/libfj
filter_SCRIPTS = $(FILTER)

$(FILTER): gomp_shim/abi/placeholders.c $(EXPORT_MAP) | $(LIBFJ)
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(CC) -O2 -fPIC -shared -nostdlib $(LDFLAGS) -o $@ \
	    gomp_shim/abi/placeholders.c -Wl,--version-script=$(EXPORT_MAP) -Wl,-soname,libgomp.so.1 \
	    -Wl,-z,noseparate-code -Wl,-z,norelro -fno-asynchronous-unwind-tables \
	    -Wl,-F,libfj.so.1 -Wl,--enable-new-dtags -Wl,-rpath,'$$ORIGIN:$$ORIGIN/..'
	$(AM_V_at)$(LN_S) -f $(@F) $(FILTER_ALIAS)

# fjrun preloads the filter under this second name when its path has spaces.
install-data-hook:
	$(LN_S) -f $(notdir $(FILTER)) '$(DESTDIR)$(filterdir)/$(notdir $(FILTER_ALIAS))'

uninstall-hook:
	rm -f '$(DESTDIR)$(filterdir)/$(notdir $(FILTER_ALIAS))'

gomp_shim/abi/placeholders.c: gomp_shim/abi/placeholders.awk $(EXPORT_MAP)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	    $(AWK) -f $(srcdir)/gomp_shim/abi/placeholders.awk $(EXPORT_MAP) >$@.tmp && mv $@.tmp $@
