#include "tools/reports/report.h"

#include "tools/json.h"
#include "tools/reports/trace_file.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct words duration(double ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; ns >= 999.5 && unit + 1 < FJ_LENGTH(units); unit++)
        ns /= 1000;
    int decimals = ns >= 9.995 ? 1 : 2;
    struct words words;
    snprintf(words.are, sizeof words.are, "%.*f %s", !unit || ns >= 99.95 ? 0 : decimals, ns,
             units[unit]);
    return words;
}

/* Names come from files, and must not steer the terminal. */
void print_name(FILE *out, const char *name)
{
    for (; *name; name++)
        fputc((unsigned char)*name < ' ' || *name == '\x7f' ? '?' : *name, out);
}

void print_heading(FILE *out, const struct summary *summary, const char *title)
{
    const struct figures *figures = summary->figures;
    fprintf(out, "libfj: %s of ", title);
    print_name(out, figures->program);
    fprintf(out, " (process %d", figures->process.pid);
    if (figures->rank >= 0) {
        fprintf(out, ", rank %d on ", figures->rank);
        print_name(out, figures->host);
    }
    fputs(summary->has_exited ? ")\n" : "), which did not exit normally\n", out);
}

void print_identity(FILE *out, const struct figures *figures)
{
    fputs(",\"program\":", out);
    json_string(out, figures->program);
    fputs(",\"host\":", out);
    json_string(out, figures->host);
    fprintf(out, figures->rank < 0 ? ",\"pid\":%d,\"rank\":null" : ",\"pid\":%d,\"rank\":%d",
            figures->process.pid, figures->rank);
}

static int by_place(const void *a, const void *b, void *figures)
{
    const struct tally *left = *(struct tally *const *)a, *right = *(struct tally *const *)b;
    int order = strcmp(at(figures, left->file) ?: "", at(figures, right->file) ?: "");
    if (order || left->address == right->address)
        return order ?: (int)left->kind - (int)right->kind;
    return left->address < right->address ? -1 : 1;
}

static void merge(struct site *site, struct tally *tally)
{
    tally->site = site;
    for (enum use use = 0; use < USES; use++)
        site->time[use] += fj_load(&tally->time[use], relaxed);
    site->count += fj_load(&tally->count, relaxed);
    site->wall += fj_load(&tally->wall, relaxed);
    site->thread_time += fj_load(&tally->thread_time, relaxed);
    uint64_t longest = fj_load(&tally->longest, relaxed);
    site->longest = FJ_MAX(site->longest, longest);
}

static void gather_sites(struct summary *summary, struct figures *figures)
{
    struct tally **tallies = NULL;
    size_t count = 0;
    for (EACH_TRACK(track, figures))
        for (struct tally *tally = at(figures, fj_load(&track->tallies, acquire)); tally;
             tally = at(figures, tally->next)) {
            if ((count & (count - 1)) == 0)
                tallies = resize(tallies, 2 * count, sizeof(void *));
            tallies[count++] = tally;
        }
    if (count)
        qsort_r(tallies, count, sizeof(void *), by_place, figures);
    summary->sites = allocate(count, sizeof(void *));
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || by_place(&tallies[i - 1], &tallies[i], figures) != 0) {
            struct site *site = summary->sites[summary->site_count++] = allocate(1, sizeof *site);
            *site = (struct site){
                .kind = tallies[i]->kind, at(figures, tallies[i]->file), tallies[i]->address};
        }
        merge(summary->sites[summary->site_count - 1], tallies[i]);
    }
    free(tallies);
    name_sites(summary->sites, summary->site_count);
}

static void print_reports(FILE *out, const struct summary *summary)
{
    const struct figures *figures = summary->figures;
    if (figures->json) {
        fprintf(out, "{\"exited_normally\":%s", summary->has_exited ? "true" : "false");
        print_identity(out, figures);
    }
    if (figures->stats)
        print_stats(out, summary);
    if (figures->profile)
        print_profile(out, summary);
    if (figures->json)
        fputs("}\n", out);
}

/* In one write, so that processes do not mix their lines. */
static void deliver(const struct summary *summary)
{
    const char *path = summary->figures->output_path;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return;
    print_reports(out, summary);
    fclose(out);
    FILE *file = *path ? open_stream(path) : NULL;
    bool is_written = file && write(fileno(file), text, size) == (ssize_t)size;
    if (*path && !is_written)
        dprintf(kept_stderr(), "libfj: cannot write the report to %s: %s\n", path, strerror(errno));
    if (!is_written && write(kept_stderr(), text, size) < 0)
        errno = 0; /* nobody is left to tell */
    if (file)
        fclose(file);
    free(text);
}

void report(struct figures *figures, uint64_t ended, bool has_exited)
{
    if (figures->is_forked && !fj_load(&figures->is_active, relaxed))
        return;
    /* The program's locale may write numbers with a comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", 0), usual = uselocale(plain);
    struct summary summary = {.figures = figures, ended, has_exited};
    gather_sites(&summary, figures);
    if (figures->stats || figures->profile)
        deliver(&summary);
    if (figures->trace)
        trace_file_write(&summary);
    for (size_t i = 0; i < summary.site_count; i++) {
        free(summary.sites[i]->function);
        free(summary.sites[i]->source);
        free(summary.sites[i]);
    }
    free(summary.sites);
    uselocale(usual);
    if (plain)
        freelocale(plain);
}
