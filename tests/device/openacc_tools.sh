#!/bin/bash
# Profiling tools named in ACC_PROFLIB are loaded in order, and a bad name costs only a warning.
# shellcheck source=tests/harness/tap.sh
. "$FJ_SOURCE/tests/harness/tap.sh"

cat >tool.c <<'END'
#include <acc_prof.h>
#include <stdio.h>
static void speak(acc_prof_info *general, acc_event_info *event, acc_api_info *api)
{
    fputs(NAME, stdout);
}
void acc_register_library(acc_prof_reg add, acc_prof_reg remove, acc_prof_lookup_func lookup)
{
    add(acc_ev_compute_construct_start, speak, acc_reg);
}
END
cat >program.c <<'END'
int main(void)
{
    int status = 1;
#pragma acc serial copy(status)
    status = 0;
    return status;
}
END
compile -shared -fPIC -DNAME='"first "' tool.c -o first.so
compile -shared -fPIC -DNAME='"second"' tool.c -o second.so
compile -shared -fPIC program.c -o plain.so
compile -fopenacc program.c -o program

is "tools are called in order" \
    "$(ACC_PROFLIB=";./first.so;./absent.so;./plain.so;./second.so" preloaded ./program 2>errors)" \
    "first second"
has "a missing tool is named" "$(<errors)" "libfj: ACC_PROFLIB: ./absent.so"
has "a library that is no tool is named" "$(<errors)" "./plain.so does not define"
done_testing
