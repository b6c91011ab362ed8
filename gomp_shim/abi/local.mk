EXPORT_MAP = $(srcdir)/gomp_shim/abi/exports.map
EXTRA_DIST += gomp_shim/abi/exports.map
