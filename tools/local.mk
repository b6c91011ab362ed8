bin_PROGRAMS += bin/fjrun
bin_fjrun_CPPFLAGS = $(AM_CPPFLAGS) -DBIN_TO_LIB='"$(call relative,$(bindir),$(libdir))"'
bin_fjrun_LDADD = -ldl -lm
bin_fjrun_SOURCES = \
	tools/elf_file.c tools/elf_file.h \
	tools/fjrun.c \
	tools/json.c tools/json.h \
	tools/merge.c tools/merge.h \
	tools/options.c tools/options.h \
	tools/preload.c tools/preload.h \
	tools/program.c tools/program.h \
	tools/supervise.c tools/supervise.h \
	tools/util.c tools/util.h \
	tools/compare/bindings.c tools/compare/bindings.h \
	tools/compare/compare.c tools/compare/compare.h \
	tools/compare/files.c tools/compare/files.h \
	tools/compare/input.c tools/compare/input.h \
	tools/compare/json.c \
	tools/compare/measure.c tools/compare/measure.h \
	tools/compare/outputs.c tools/compare/outputs.h \
	tools/compare/report.h \
	tools/compare/results.c tools/compare/results.h \
	tools/compare/shapes.c tools/compare/shapes.h \
	tools/compare/statistics.c tools/compare/statistics.h \
	tools/compare/table.c \
	tools/compare/teams.c tools/compare/teams.h
