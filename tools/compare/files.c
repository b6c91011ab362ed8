#include "tools/compare/files.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel's clock for files ticks at least every 10 ms. Some file systems keep whole seconds. */
struct timespec file_mark(const char *path)
{
    struct stat status;
    struct timespec now;
    if (stat(path, &status) != 0)
        return (struct timespec){0};
    clock_gettime(CLOCK_REALTIME, &now);
    if (now.tv_sec - status.st_ctim.tv_sec <= 1)
        usleep(status.st_ctim.tv_nsec ? 11000 : 1011000);
    return status.st_ctim;
}

struct text file_snapshot(const char *path, struct timespec mark)
{
    struct stat status;
    if (stat(path, &status) != 0 ||
        (status.st_ctim.tv_sec == mark.tv_sec && status.st_ctim.tv_nsec == mark.tv_nsec))
        return (struct text){NULL, 0};
    if (!S_ISREG(status.st_mode))
        errx(EXIT_TROUBLE, "--file takes a regular file, and '%s' is not one", path);
    int file = open(path, O_RDONLY | O_CLOEXEC), copy = temporary_file();
    ssize_t sent = file < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(copy, file, NULL, 1 << 30);
    if (sent < 0)
        err(EXIT_TROUBLE, "cannot copy '%s' to %s", path, temporary_folder());
    struct text text = map_file(copy);
    close(copy);
    close(file);
    return text;
}
