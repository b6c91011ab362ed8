# libfj.so.1 loads it from its own folder when a report is asked for.
lib_LTLIBRARIES += libfj-reports.la
libfj_reports_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
libfj_reports_la_LDFLAGS = -module -avoid-version -no-undefined -Wl,--exclude-libs,ALL $(DEMANGLER_LIBS)
libfj_reports_la_LIBADD = $(LIBDW_LIBS)
libfj_reports_la_SOURCES = \
	tools/json.c tools/json.h \
	tools/util.c tools/util.h \
	tools/reports/chains.c \
	tools/reports/clock.c \
	tools/reports/collect.c tools/reports/collect.h \
	tools/reports/figures.c tools/reports/figures.h \
	tools/reports/names.c \
	tools/reports/process.c \
	tools/reports/profile.c tools/reports/profile.h \
	tools/reports/profile_print.c \
	tools/reports/recorder.c tools/reports/recorder.h \
	tools/reports/report.c tools/reports/report.h \
	tools/reports/shorten.c tools/reports/shorten.h \
	tools/reports/stats.c \
	tools/reports/system.c tools/reports/system.h \
	tools/reports/tallies.c \
	tools/reports/timeline.c \
	tools/reports/trace.c \
	tools/reports/trace_file.c tools/reports/trace_file.h

noinst_DATA += lib/libfj-reports.so
CLEANFILES += lib/libfj-reports.so

lib/libfj-reports.so: | libfj-reports.la
	$(AM_V_GEN)$(MKDIR_P) lib && $(LN_S) -f ../.libs/libfj-reports.so $@
