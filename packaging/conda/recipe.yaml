# For rattler-build. `make conda` sets the two variables.
package:
  name: libfj
  version: ${{ env.get("FJ_VERSION") }}

source:
  path: ${{ env.get("FJ_SOURCE") }}
  use_gitignore: false

build:
  script:
    - ./configure --prefix="$PREFIX"
    - make -j"$CPU_COUNT"
    - make install
    - rm "$PREFIX"/lib/*.la
    - install -m 755 packaging/conda/switch "$PREFIX/lib/libfj/switch"
    - install -m 755 packaging/conda/post-link.sh "$PREFIX/bin/.libfj-post-link.sh"
    - install -m 755 packaging/conda/pre-unlink.sh "$PREFIX/bin/.libfj-pre-unlink.sh"
    - install -D -m 644 packaging/conda/activate.sh "$PREFIX/etc/conda/activate.d/libfj.sh"

requirements:
  build:
    - gcc_${{ target_platform }}
    - sysroot_${{ target_platform }} 2.17.*
    - make
  host:
    - elfutils
  # An environment need not upgrade for libfj: libdw keeps its ABI, and nothing links libgcc_s.
  ignore_run_exports:
    by_name:
      - elfutils
      - libgcc
  run:
    - __glibc >=2.17
    - elfutils
    # It provides libgomp.so.1, and so must be installed first.
    - _openmp_mutex

about:
  summary: OpenMP runtime on a work-stealing scheduler, in place of libgomp and libomp
