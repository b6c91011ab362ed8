/* The OpenMP routines that describe processors and places. */
#include "libfj/os/cpus.h"
#include "omp/place.h"
#include "omp/routines.h"
#include "omp/settings/places.h"

int omp_get_num_procs(void)
{
    /* A bound thread's mask is only its own place. */
    const struct fjomp_places *places = fjomp_places();
    return (int)(places->list.count ? places->cpus_in_mask : fj_cpus_in_mask());
}

int omp_get_num_places(void)
{
    return (int)fjomp_places()->list.count;
}

static const struct fj_cpu_set *cpus_of(int place)
{
    static const struct fj_cpu_set none;
    const struct fj_cpu_sets *list = &fjomp_places()->list;
    return (unsigned)place < list->count ? list->items[place] : &none;
}

int omp_get_place_num_procs(int place)
{
    return (int)fj_cpu_set_count(cpus_of(place));
}

void omp_get_place_proc_ids(int place, int *ids)
{
    const struct fj_cpu_set *cpus = cpus_of(place);
    for (FJ_EACH_CPU(cpu, cpus)) {
        *ids++ = (int)cpu;
    }
}

static struct fjomp_placement own_placement(void)
{
    return fjomp_places()->list.count ? fjomp_placement() : fjomp_initial_placement();
}

int omp_get_place_num(void)
{
    return own_placement().place;
}

int omp_get_partition_num_places(void)
{
    return (int)own_placement().count;
}

void omp_get_partition_place_nums(int *places)
{
    struct fjomp_placement placement = own_placement();
    for (unsigned i = 0; i < placement.count; i++)
        places[i] = (int)(placement.first + i);
}
