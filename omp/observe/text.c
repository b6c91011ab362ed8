#include "omp/observe/text.h"

#include "libfj/base/fail.h"

#include <stdarg.h>
#include <stdio.h>

char *fjomp_text(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        fj_fatal("out of memory: cannot write a report");
    va_end(arguments);
    return text;
}
