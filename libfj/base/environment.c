#include "libfj/base/environment.h"

#include "libfj/base/fail.h"
#include "libfj/base/scan.h"

#include <stdlib.h>
#include <string.h>

void fj_warn_of_value(const char *name, const char *text, const char *verdict, const char *detail)
{
    char shown[80];
    size_t length = 0;
    for (; text[length] && length < sizeof shown; length++)
        shown[length] = (char)((unsigned char)text[length] < ' ' ? '?' : text[length]);
    fj_warn("%.*s='%.*s%s' %s %s", (int)strcspn(name, "="), name, (int)length, shown,
            text[length] ? "..." : "", verdict, detail);
}

_Static_assert(FJ_MOST_THREADS == 16384, "the warning states the limit");

int fj_environment_threads(void)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    const char *text = getenv("FJ_THREADS"), *rest = text;
    int64_t threads;
    if (!text || fj_scan_end(text))
        return 0;
    if (fj_scan_decimal(&rest, 1, FJ_MOST_THREADS, &threads) && fj_scan_end(rest))
        return (int)threads;
    if (!atomic_flag_test_and_set(&warned))
        fj_warn_of_value("FJ_THREADS", text, "is ignored: expected",
                         "a whole number from 1 to 16384");
    return 0;
}
