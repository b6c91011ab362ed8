#include "omp/settings/homes.h"

#include "libfj/base/thread.h"
#include "omp/settings/places.h"

static int claim(const struct fjomp_places *places)
{
    for (;;) {
        unsigned best = 0, fewest = UINT32_MAX;
        for (unsigned place = 0; place < places->list.count && fewest > 0; place++) {
            unsigned count = fj_load(&places->residents[place], relaxed);
            if (count < fewest) {
                best = place;
                fewest = count;
            }
        }
        if (fj_cas(&places->residents[best], &fewest, fewest + 1, relaxed, relaxed))
            return (int)best;
    }
}

int fjomp_own_home(void)
{
    const struct fjomp_places *places = fjomp_places();
    /* A pool's threads stay free, and so do their teams. */
    if (places->residents && !fj_self->openmp.home_plus_one && !fj_self->cpu_share)
        fj_self->openmp.home_plus_one = claim(places) + 1;
    return fj_self->openmp.home_plus_one - 1;
}

int fjomp_claim_home(void)
{
    return fjomp_own_home() < 0 ? -1 : claim(fjomp_places());
}

void fjomp_release_home(int place)
{
    if (place >= 0)
        fj_sub(&fjomp_places()->residents[place], 1, relaxed);
}

void fjomp_forget_other_homes(void)
{
    const struct fjomp_places *places = fjomp_places();
    for (int place = 0; places->residents && place < (int)places->list.count; place++)
        fj_store(&places->residents[place], place == fj_self->openmp.home_plus_one - 1, relaxed);
}
