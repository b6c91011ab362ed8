#include "tools/program.h"

#include "tools/elf_file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

static int cannot_run(const char *name, int error)
{
    bool is_here = error == ENOENT && !strchr(name, '/') && access(name, X_OK) == 0;
    if (is_here)
        warnx("'%s' is not on the PATH; did you mean './%s'?", name, name);
    else if (error == ENOENT && name[strcspn(name, "=/")] == '=')
        warnx("cannot run '%s': put a variable before 'fjrun', not after it", name);
    else
        warnx("cannot run '%s': %s", name, strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

int become(char **command)
{
    execvp(command[0], command);
    return cannot_run(command[0], errno);
}

/* The error that exec would give for this path, or 0. */
static int exec_error(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno;
    return S_ISREG(status.st_mode) && access(path, X_OK) == 0 ? 0 : EACCES;
}

/* The file that execvp will choose. */
static char *find_program(const char *name)
{
    if (!*name || strchr(name, '/')) {
        int error = exec_error(name);
        if (error)
            exit(cannot_run(name, error));
        return format("%s", name);
    }
    const char *search = getenv("PATH");
    char *folders = format("%s", search ? search : "/bin:/usr/bin");
    bool denied = false;
    for (char *rest = folders, *folder; (folder = strsep(&rest, ":"));) {
        char *path = format("%s/%s", *folder ? folder : ".", name);
        int error = exec_error(path);
        if (!error) {
            free(folders);
            return path;
        }
        denied |= error == EACCES;
        free(path);
    }
    exit(cannot_run(name, denied ? EACCES : ENOENT));
}

/* The loader ignores our preload when exec changes an ID or grants capabilities. */
static bool gains_privileges(const char *path)
{
    struct stat file;
    struct statvfs mount;
    if (stat(path, &file) != 0 || (statvfs(path, &mount) == 0 && mount.f_flag & ST_NOSUID))
        return false;
    return (file.st_mode & S_ISUID && file.st_uid != getuid()) ||
           (file.st_mode & S_ISGID && file.st_mode & S_IXGRP && file.st_gid != getgid()) ||
           (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0);
}

/* What the libraries in a listing of "NAME => PATH (ADDRESS)" lines call. */
static unsigned calls_of_listed(FILE *listing)
{
    unsigned calls = 0;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, listing) > 0;) {
        char *arrow = strstr(line, " => "), *address = strrchr(line, '(');
        if (!address || address == line)
            continue;
        address[-1] = '\0';
        struct elf_file library = read_elf_file(arrow ? arrow + strlen(" => ") : line + 1);
        calls |= library.calls;
        free(library.interpreter);
    }
    free(line);
    return calls;
}

/* Asks the program's loader for its libraries, as ldd does. If that fails, anything may load. */
static unsigned calls_of_libraries(char *interpreter, char *path)
{
    int ends[2], status = -1;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return CALLS_LOADER;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t loader;
    char *command[] = {interpreter, "--list", path, NULL};
    int error = posix_spawn(&loader, interpreter, &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    FILE *listing = fdopen(ends[0], "r");
    if (!listing)
        errx(EXIT_TROUBLE, "out of memory");
    unsigned calls = calls_of_listed(listing);
    fclose(listing);
    if (!error)
        waitpid(loader, &status, 0);
    return status == 0 ? calls : calls | CALLS_LOADER;
}

static enum fit fit_of(struct elf_file elf, char *path)
{
    if (elf.kind == ELF_UNKNOWN)
        return FIT_LIKELY;
    if (elf.kind == ELF_FOREIGN)
        return FIT_FOREIGN;
    if (elf.kind == ELF_STATIC)
        return FIT_STATIC;
    if (gains_privileges(path))
        return FIT_PRIVILEGED;
    const unsigned ours = CALLS_GOMP | CALLS_KMP | CALLS_NATIVE;
    if (!(elf.calls & ours))
        elf.calls |= calls_of_libraries(elf.interpreter, path);
    if (elf.calls & ours)
        return FIT_LIKELY;
    return elf.calls & CALLS_LOADER ? FIT_INDIRECT : FIT_NO_OPENMP;
}

enum fit inspect_program(const char *name)
{
    /* Past any link, since the program may look for its libraries relative to itself. */
    char *found = find_program(name), *path = realpath(found, NULL);
    free(found);
    if (!path)
        return FIT_LIKELY;
    struct elf_file elf = read_elf_file(path);
    enum fit fit = fit_of(elf, path);
    free(elf.interpreter);
    free(path);
    return fit;
}

void explain_fit(const char *name, enum fit fit)
{
    static const char *const reasons[] = {
        [FIT_NO_OPENMP] = "has no OpenMP",
        [FIT_STATIC] = "is statically linked, so nothing can be preloaded into it",
        [FIT_PRIVILEGED] = "is setuid, setgid or has capabilities, so the loader ignores preloads",
        [FIT_FOREIGN] = "was built for another processor or word size",
    };
    if (fit == FIT_INDIRECT)
        warnx("'%s' has no OpenMP itself: libfj is used only if it loads or starts some", name);
    else if (reasons[fit])
        warnx("libfj is not used: '%s' %s", name, reasons[fit]);
}
