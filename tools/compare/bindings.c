#include "tools/compare/bindings.h"

#include "tools/elf_file.h"
#include "tools/util.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const runtime_names[RUNTIMES] = {"libgomp", "libfj", "libomp"};

static char *folder;
static pid_t owner;
static unsigned served;

static unsigned runtime_bit(const char *path)
{
    const char *name = basename(path);
    if (starts_with(name, "libfj.so"))
        return 1 << LIBFJ;
    if (starts_with(name, "libgomp"))
        return 1 << LIBGOMP;
    return starts_with(name, "libomp") || starts_with(name, "libiomp") ? 1 << LIBOMP : 0;
}

/* Cuts *REST at END, and returns what lay between START and END. */
static char *field(char **rest, const char *start, const char *end)
{
    char *first = *rest ? strstr(*rest, start) : NULL;
    char *last = first ? strstr(first += strlen(start), end) : NULL;
    *rest = last ? last + strlen(end) : NULL;
    if (last)
        *last = '\0';
    return last ? first : NULL;
}

/* "binding file CALLER [0] to CALLEE [0]: normal symbol `NAME' [VERSION]" */
static void read_binding(char *line)
{
    const char *caller = field(&line, "binding file ", "] to ");
    const char *callee = field(&line, "", "]: ");
    const char *symbol = field(&line, "symbol `", "'");
    if (symbol && kind_of_call(symbol) & (CALLS_GOMP | CALLS_KMP) && !runtime_bit(caller))
        served |= runtime_bit(callee);
}

static int read_and_remove(const char *path, FJ_UNUSED const struct stat *status, int type,
                           FJ_UNUSED struct FTW *place)
{
    FILE *log = type == FTW_F ? fopen(path, "re") : NULL;
    if (log) {
        char *line = NULL;
        for (size_t room = 0; getline(&line, &room, log) > 0;)
            read_binding(line);
        free(line);
        fclose(log);
    }
    remove(path);
    return 0;
}

unsigned bindings_end(void)
{
    served = 0;
    nftw(folder, read_and_remove, 2, FTW_DEPTH | FTW_PHYS);
    free(folder);
    folder = NULL;
    return served;
}

static void clean_up(void)
{
    if (folder && getpid() == owner)
        bindings_end();
}

const char *bindings_begin(void)
{
    if (!owner) {
        owner = getpid();
        atexit(clean_up);
    }
    return folder = temporary_subfolder();
}
