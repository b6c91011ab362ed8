#include "tools/compare/bindings.h"

#include "tools/elf_file.h"
#include "tools/util.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *folder;
static pid_t owner;
static struct served served;

const char *name_of_runtimes(unsigned set)
{
    static char names[2 * LIBFJ][sizeof "+libgomp+libomp+libiomp5+libfj"];
    snprintf(names[set], sizeof *names, "%s%s%s%s", set & LIBGOMP ? "+libgomp" : "",
             set & LIBOMP ? "+libomp" : "", set & LIBIOMP ? "+libiomp5" : "",
             set & LIBFJ ? "+libfj" : "");
    return names[set] + 1;
}

static unsigned runtime_by_name(const char *path)
{
    const char *name = basename(path);
    if (starts_with(name, "libfj.so"))
        return LIBFJ;
    if (starts_with(name, "libgomp"))
        return LIBGOMP;
    return starts_with(name, "libomp") ? LIBOMP : starts_with(name, "libiomp") ? LIBIOMP : 0;
}

/* conda and LLVM give libomp the others' names, by links or as copies. */
static unsigned real_runtime(const char *path)
{
    static const char entry[] = "__kmpc_fork_call";
    char *real = realpath(path, NULL);
    unsigned runtime = (real ? runtime_by_name(real) : 0) ?: runtime_by_name(path);
    int file = runtime == LIBGOMP ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file >= 0) {
        struct text image = map_file(file);
        runtime = memmem(image.start, image.length, entry, sizeof entry) ? LIBOMP : LIBGOMP;
        unmap_file(image);
        close(file);
    }
    free(real);
    return runtime;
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
    char *callee = field(&line, "", "]: ");
    const char *symbol = field(&line, "symbol `", "'");
    unsigned kind = symbol ? kind_of_call(symbol) & (CALLS_GOMP | CALLS_KMP) : 0;
    char *namespace = kind ? strrchr(callee, ' ') : NULL;
    if (!namespace || runtime_by_name(caller))
        return;
    *namespace = '\0';
    served.by |= real_runtime(callee);
    served.uses_kmp |= kind == CALLS_KMP;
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

struct served bindings_end(void)
{
    served = (struct served){0};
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
    folder = temporary_subfolder();
    if (!folder)
        err(EXIT_TROUBLE, "cannot create a folder in %s (set TMPDIR)", temporary_folder());
    return folder;
}
