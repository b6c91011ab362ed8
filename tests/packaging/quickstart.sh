#!/bin/bash
# What ./quickstart does about missing tools, on a PATH of stand-ins that only record their calls.
# shellcheck source=tests/fjrun/common.sh
. "$FJ_SOURCE/tests/fjrun/common.sh"

mkdir -p tools checkout
cp "$FJ_SOURCE/quickstart" checkout
for tool in dirname env mkdir nproc; do ln -s "$(command -v $tool)" tools; done
stand_in() { printf '#!/bin/sh\n%s\n' "${2-echo $1 \"\$@\" >>\"$PWD/calls\"}" >"tools/$1" && chmod +x "tools/$1"; }
quickstart() { : >calls && PATH=$PWD/tools checkout/quickstart "$@"; }

gives "a wrong argument" 2 "usage:" quickstart chek
stand_in gcc true && stand_in make
gives "away from Debian it names the packages" 1 "again: autoconf automake libtool" quickstart
stand_in apt-get && stand_in id 'echo 1000'
gives "without sudo it names the command" 1 "apt-get install autoconf automake libtool" quickstart

stand_in sudo && stand_in autoreconf 'echo broken; exit 1'
gives "with sudo it says what it installs" 1 "Installing autoconf automake libtool" quickstart
has "and asks sudo" "$(<calls)" "sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq install"
stand_in id 'echo 0'
gives "a failed step shows its output" 1 $'broken\nquickstart: \'autoreconf --install\' failed' quickstart
is "root installs directly" "$(tail -n 1 calls)" \
    "apt-get -qq install --no-install-recommends autoconf automake libtool"

stand_in configure && mv tools/configure checkout
ok "a tarball needs no autotools" quickstart check --enable-werror
is "and is configured, built and checked" "$(sed 's/ -[sj][0-9]*//g' calls | xargs)" \
    "configure --enable-werror make make check VERBOSE=1"
done_testing
