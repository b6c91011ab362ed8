# shellcheck shell=sh
# A runtime that was installed or updated after libfj has taken its names back.
[ ! -w "$CONDA_PREFIX/lib" ] || "$CONDA_PREFIX/lib/libfj/switch" on
