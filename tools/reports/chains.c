/* Chains of work. Copying one costs a reference. Only a change of construct makes a new list. */
#include "tools/reports/recorder.h"
#include "tools/util.h"

#include <string.h>

void chain_assign(struct fjomp_chain *to, const struct fjomp_chain *from)
{
    if (from->earlier != to->earlier) {
        if (from->earlier)
            fj_add(&from->earlier->references, 1, relaxed);
        fjomp_chain_drop(to);
    }
    *to = *from;
}

void chain_raise(struct fjomp_chain *to, const struct fjomp_chain *from)
{
    if (from->span > to->span)
        chain_assign(to, from);
}

static void fold_latest(struct fjomp_chain *chain)
{
    size_t count = chain->earlier ? chain->earlier->count : 0, i = 0;
    struct fjomp_shares_of_chain *list =
        resize(NULL, 1, sizeof *list + (count + 1) * sizeof *list->share);
    if (count)
        memcpy(list->share, chain->earlier->share, count * sizeof *list->share);
    list->share[count] = (struct fjomp_share_of_chain){chain->latest.site, 0};
    while (list->share[i].site != chain->latest.site)
        i++;
    list->share[i].ns += chain->latest.ns;
    list->count = count + (i == count);
    atomic_init(&list->references, 1);
    fjomp_chain_drop(chain);
    chain->earlier = list;
    chain->latest.ns = 0;
}

void chain_extend(struct fjomp_chain *chain, uint64_t site, uint64_t ns)
{
    if (chain->latest.ns && chain->latest.site != site)
        fold_latest(chain);
    chain->latest.site = site;
    chain->latest.ns += ns;
    chain->span += ns;
}

static void credit(struct track *track, struct fjomp_share_of_chain share)
{
    struct tally *tally = share.ns ? tally_of(track, share.site) : NULL;
    if (tally)
        add(&tally->span, share.ns);
}

void chain_settle(struct fjomp_chain *chain, struct track *track)
{
    for (size_t i = 0; chain->earlier && i < chain->earlier->count; i++)
        credit(track, chain->earlier->share[i]);
    credit(track, chain->latest);
    chain_assign(chain, &(struct fjomp_chain){.span = chain->span});
}
