/* It reads only what tools/reports/trace.c writes, a line at a time, so a job of any size fits. */
#include "tools/merge.h"

#include "tools/util.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Above Linux's largest process id, for those that two hosts share. */
enum { SPARE_PIDS = 1 << 22 };

struct trace {
    const char *path;
    uint64_t began_us, dropped;
    int pid;
};

static uint64_t field(const char *line, const char *key)
{
    const char *found = strstr(line, key);
    return found ? strtoull(found + strlen(key), NULL, 10) : 0;
}

static FILE *open_trace(struct trace *trace)
{
    char *line = NULL;
    FILE *file = fopen(trace->path, "re");
    if (!file)
        err(EXIT_TROUBLE, "cannot read '%s'", trace->path);
    if (getline(&line, &(size_t){0}, file) < 0 ||
        !starts_with(line, "{\"otherData\":{\"process\":") ||
        !(trace->began_us = field(line, ",\"began_us\":")))
        errx(EXIT_TROUBLE,
             "'%s' is not the trace of one process, as libfj " PACKAGE_VERSION " writes it",
             trace->path);
    trace->dropped = field(line, ",\"dropped\":");
    trace->pid = trace->pid ?: (int)field(line, ",\"pid\":");
    free(line);
    return file;
}

/* Arrows of different processes need different ids. */
static void copy_event(char *line, const struct trace *trace, uint64_t shift_us, uint64_t first_id)
{
    char *rest = strstr(line, ",\"tid\":");
    uint64_t thread = strtoull(rest + strlen(",\"tid\":"), &rest, 10);
    printf("{\"ph\":\"%c\",\"pid\":%d,\"tid\":%" PRIu64, line[strlen("{\"ph\":\"")], trace->pid,
           thread);
    if (starts_with(rest, ",\"ts\":"))
        printf(",\"ts\":%" PRIu64,
               (uint64_t)strtoull(rest + strlen(",\"ts\":"), &rest, 10) + shift_us);
    int fraction = (int)strcspn(rest, ",");
    printf("%.*s", fraction, rest);
    rest += fraction;
    if (starts_with(rest, ",\"id\":"))
        printf(",\"id\":%" PRIu64,
               (uint64_t)strtoull(rest + strlen(",\"id\":"), &rest, 10) + first_id);
    printf("%.*s", (int)(strrchr(rest, '}') + 1 - rest), rest);
}

static void copy_trace(struct trace *trace, uint64_t earliest_us, uint64_t number)
{
    static const char *separator = "";
    FILE *file = open_trace(trace);
    char *line = NULL;
    bool is_whole = false;
    for (size_t room = 0; getline(&line, &room, file) > 0;) {
        is_whole = strcmp(line, "]}\n") == 0 || strcmp(line, "\"traceEvents\":[]}\n") == 0;
        if (!starts_with(line, "{\"ph\":\"") || !strstr(line, ",\"tid\":") ||
            !(strstr(line, "},\n") || strstr(line, "}\n")))
            continue;
        fputs(separator, stdout);
        separator = ",\n";
        copy_event(line, trace, trace->began_us - earliest_us, number << 32);
    }
    if (!is_whole)
        errx(EXIT_TROUBLE, "'%s' is cut short", trace->path);
    free(line);
    fclose(file);
}

void merge_traces(char **paths)
{
    size_t count = 0;
    while (paths[count])
        count++;
    struct trace *traces = allocate(count, sizeof *traces);
    uint64_t earliest_us = UINT64_MAX, dropped = 0;
    for (size_t i = 0; i < count; i++) {
        traces[i].path = paths[i];
        fclose(open_trace(&traces[i]));
        earliest_us = FJ_MIN(earliest_us, traces[i].began_us);
        dropped += traces[i].dropped;
        for (size_t other = 0; other < i; other++)
            if (traces[other].pid == traces[i].pid)
                traces[i].pid = SPARE_PIDS + (int)i;
    }
    printf("{\"otherData\":{\"processes\":%zu,\"began_us\":%" PRIu64 ",\"dropped\":%" PRIu64
           "},\n\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n",
           count, earliest_us, dropped);
    for (size_t i = 0; i < count; i++)
        copy_trace(&traces[i], earliest_us, i);
    puts("\n]}");
    free(traces);
    if (fflush(stdout) == EOF || ferror(stdout))
        err(EXIT_TROUBLE, "cannot write the trace");
}
