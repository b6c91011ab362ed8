#include "libfj/base/check.h"

#include "libfj/base/fail.h"
#include "libfj/os/os.h"

#include <stdlib.h>

#ifdef FJ_CHECKED
void fj_check_failed(const char *condition, const char *file, int line)
{
    fj_warn("%s:%d: internal check failed: %s", file, line, condition);
    abort();
}

void fj_jitter(void)
{
    /* The clock is the dice: a shared generator would order the very threads under test. */
    uint64_t dice = (fj_os_now() * 0x9e3779b97f4a7c15U) >> 48;
    _Atomic uint32_t never_woken = 0;
    if (dice < 16)
        fj_os_sleep(&never_woken, 0, 50000);
    else if (dice < 512)
        fj_os_yield();
    else if (dice < 4096)
        for (dice %= 64; dice > 0; dice--)
            fj_os_relax();
}
#endif
