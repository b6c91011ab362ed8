pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = lib/pkgconfig/libfj.pc
cmakedir = $(libdir)/cmake/libfj
cmake_DATA = lib/cmake/libfj/libfjConfig.cmake lib/cmake/libfj/libfjConfigVersion.cmake

EXTRA_DIST += packaging/libfj.pc.in packaging/libfjConfig.cmake.in \
	packaging/libfjConfigVersion.cmake.in
CLEANFILES += $(pkgconfig_DATA) $(cmake_DATA) include/fj.h

fill_template = $(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's|@VERSION[@]|$(VERSION)|' \
	-e 's|@LIB_TO_INCLUDE[@]|$(call relative,$(libdir),$(includedir))|' $< >$@

lib/pkgconfig/%: packaging/%.in Makefile
	$(fill_template)

lib/cmake/libfj/%: packaging/%.in Makefile
	$(fill_template)

# With this link, both packages also work from the build tree.
noinst_DATA += include/fj.h
include/fj.h:
	$(AM_V_GEN)$(MKDIR_P) include && $(LN_S) -f '$(abs_srcdir)/libfj/fj.h' $@
