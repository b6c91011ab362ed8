/* The array is either
 *     total, writes, addresses...                          (writes come first, then reads), or
 *     0, total, writes, mutexes, reads, addresses...       (the rest point to depend objects).
 * A depend object is an address and a kind. */
#include "gomp_shim/depend_array.h"

#include "libfj/base/fail.h"

enum kind { IN = 1, OUT, INOUT, MUTEXINOUTSET, INOUTSET };

FJ_INLINE struct fjomp_dependence dependence(const void *address, uintptr_t kind)
{
    switch (kind) {
    case IN:
        return (struct fjomp_dependence){address, FJ_READ, false};
    case OUT:
    case INOUT: /* of NULL: omp_all_memory */
        return (struct fjomp_dependence){address, address ? FJ_WRITE : FJ_WRITE_ALL, false};
    case MUTEXINOUTSET:
        return (struct fjomp_dependence){address, FJ_WRITE, true};
    case INOUTSET:
        return (struct fjomp_dependence){address, FJ_SET_WRITE, false};
    default:
        fj_fatal("a depend clause names a depobj that is destroyed or was never initialised");
    }
}

struct fjomp_dependences gcc_dependences_decode(struct gcc_dependences *decoded, void **array)
{
    uintptr_t count = (uintptr_t)array[0], writes_end = (uintptr_t)array[1];
    uintptr_t mutexes_end = writes_end, reads_end = count, i = 0;
    void **item = array + 2;
    if (count == 0 && writes_end != 0) {
        count = writes_end;
        writes_end = (uintptr_t)array[2];
        mutexes_end = writes_end + (uintptr_t)array[3];
        reads_end = mutexes_end + (uintptr_t)array[4];
        item = array + 5;
    }
    struct fjomp_dependence *list =
        count <= GCC_FEW_DEPENDENCES ? decoded->few : fj_reallocate(NULL, count, sizeof *list);
    for (; i < writes_end; i++)
        list[i] = dependence(item[i], OUT);
    for (; i < mutexes_end; i++)
        list[i] = dependence(item[i], MUTEXINOUTSET);
    for (; i < reads_end; i++)
        list[i] = dependence(item[i], IN);
    for (; i < count; i++)
        list[i] = dependence(((void **)item[i])[0], ((uintptr_t *)item[i])[1]);
    return decoded->depend = (struct fjomp_dependences){list, count};
}
