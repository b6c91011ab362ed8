pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = lib/pkgconfig/libfj.pc
cmakedir = $(libdir)/cmake/libfj
cmake_DATA = lib/cmake/libfj/libfjConfig.cmake lib/cmake/libfj/libfjConfigVersion.cmake

EXTRA_DIST += packaging/libfj.pc.in packaging/libfjConfig.cmake.in \
	packaging/libfjConfigVersion.cmake.in
CLEANFILES += $(pkgconfig_DATA) $(cmake_DATA) $(header_links)

fill_template = $(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's|@VERSION[@]|$(VERSION)|' \
	-e 's|@LIB_TO_INCLUDE[@]|$(call relative,$(libdir),$(includedir))|' $< >$@

lib/pkgconfig/%: packaging/%.in Makefile
	$(fill_template)

lib/cmake/libfj/%: packaging/%.in Makefile
	$(fill_template)

# With these links, both packages also work from the build tree.
header_links = $(native_headers:libfj/%=include/%)
noinst_DATA += $(header_links)
include/%:
	$(AM_V_GEN)$(MKDIR_P) include && $(LN_S) -f '$(abs_srcdir)/libfj/$*' $@

# Both kinds of package are built from what `make dist` would ship, each in its own folder.
debian_files = $(addprefix packaging/debian/,control rules libfj1.install libfj-dev.install \
	fjrun.install not-installed)
EXTRA_DIST += $(debian_files) $(addprefix packaging/conda/,recipe.yaml switch activate.sh \
	post-link.sh pre-unlink.sh)
needs_program = @command -v $1 >/dev/null || { echo "make $@ needs $1, from $2" >&2; exit 1; }

.PHONY: deb conda
deb:
	$(call needs_program,dh,Debian's debhelper)
	rm -rf deb && $(MKDIR_P) deb && $(MAKE) $(AM_MAKEFLAGS) distdir distdir=deb/$(distdir)
	cd deb/$(distdir) && cp -r packaging/debian . && \
	    printf 'libfj (%s) unstable; urgency=medium\n\n  * See NEWS.\n\n -- %s  %s\n' '$(VERSION)' \
	        "$$(sed -n 's/^Maintainer: //p' debian/control)" "$$(date -R)" >debian/changelog && \
	    MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign --no-pre-clean
	rm -rf deb/$(distdir)

conda:
	$(call needs_program,rattler-build,conda-forge)
	rm -rf conda && $(MKDIR_P) conda && $(MAKE) $(AM_MAKEFLAGS) distdir distdir=conda/$(distdir)
	MAKEFLAGS= FJ_VERSION='$(VERSION)' FJ_SOURCE='$(abs_builddir)/conda/$(distdir)' rattler-build build \
	    --recipe conda/$(distdir)/packaging/conda --channel conda-forge --output-dir conda/channel
	rm -rf conda/$(distdir) conda/channel/bld
