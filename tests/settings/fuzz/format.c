/* An affinity format has one length, and a short buffer gets a prefix of the whole. */
#include "omp/settings/affinity_format.h"
#include "tests/settings/fuzz/fuzz.h"

static void fuzz_text(char *text)
{
    if (fjomp_affinity_format_fault(text))
        return;
    struct fj_cpu_set *cpus = fj_cpu_set_from_list(strdup("0-5,7,60-70,127"), 128);
    struct fjomp_thread_facts facts = {
        .ancestor_number = -1, .handle = 42, .host = "h", .cpus = cpus};
    char prefix[10];
    size_t length = fjomp_expand_affinity_format(prefix, sizeof prefix, text, &facts);
    char *whole = malloc(length + 1);
    size_t written = fjomp_expand_affinity_format(whole, length + 1, text, &facts);
    assert(written == length && strlen(whole) == length);
    assert(strncmp(prefix, whole, sizeof prefix - 1) == 0);
    free(whole);
    free(cpus);
}
