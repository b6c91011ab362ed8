#include "tools/util.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

char *format(const char *pattern, ...)
{
    char *result;
    va_list arguments;
    va_start(arguments, pattern);
    int length = vasprintf(&result, pattern, arguments);
    va_end(arguments);
    if (length < 0)
        errx(EXIT_TROUBLE, "out of memory");
    return result;
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(FJ_MAX(count, 1), size);
    if (!memory)
        errx(EXIT_TROUBLE, "out of memory");
    return memory;
}

void *resize(void *memory, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(FJ_MAX(count, 1), size, &bytes) ||
        !(memory = realloc(memory, bytes)))
        errx(EXIT_TROUBLE, "out of memory");
    return memory;
}

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool same_text(struct text a, struct text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.start, b.start, a.length) == 0);
}

struct text map_file(int file)
{
    struct stat status;
    if (fstat(file, &status) != 0 || status.st_size == 0)
        return (struct text){"", 0};
    void *start = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (start == MAP_FAILED)
        err(EXIT_TROUBLE, "cannot map a file of %jd bytes", (intmax_t)status.st_size);
    return (struct text){start, status.st_size};
}

void unmap_file(struct text text)
{
    if (text.length)
        munmap((void *)text.start, text.length);
}

const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

char *temporary_subfolder(void)
{
    char *pattern = format("%s/fjrun.XXXXXX", temporary_folder());
    char *folder = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    free(pattern);
    return folder;
}

int temporary_file(void)
{
    char *name = format("%s/fjrun.XXXXXX", temporary_folder());
    int file = mkostemp(name, O_CLOEXEC);
    if (file < 0)
        err(EXIT_TROUBLE, "cannot create a file in %s (set TMPDIR)", temporary_folder());
    unlink(name);
    free(name);
    return file;
}
