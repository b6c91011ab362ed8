#include "libfj/native/misuse.h"

#include "libfj/base/fail.h"

static const char *const messages[] = {
    [FJ_STALE_HANDLE] = "fj_join: a copy of this handle was joined before, or its task has ended",
    [FJ_UNKNOWN_POLICY] = "fj_group_begin: the policy is neither FJ_RUN_ALL nor FJ_CANCEL_ON_ERROR",
};

void fj_warn_of_misuse(enum fj_misuse misuse)
{
    static _Atomic bool has_warned[FJ_LENGTH(messages)];
    if (!fj_swap(&has_warned[misuse], true, relaxed))
        fj_warn("%s", messages[misuse]);
}
