dist_man_MANS += docs/fj.3 docs/fjrun.1 docs/libfj.7
dist_doc_DATA += NEWS \
	docs/compatibility.md \
	docs/design.md \
	docs/installing.md \
	docs/native.md \
	docs/performance.md \
	docs/performance.svg \
	docs/reports.md \
	docs/scaling.svg \
	docs/testing.md
