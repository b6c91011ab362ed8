#include "libfj/base/scan.h"

#include "libfj/base/fail.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *after_space(const char *text)
{
    return text + strspn(text, " \t\n\v\f\r");
}

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool continues_word(char next)
{
    return next == '_' || (lower(next) >= 'a' && lower(next) <= 'z');
}

bool fj_scan_char(const char **text, char wanted)
{
    const char *at = after_space(*text);
    if (*at != wanted)
        return false;
    *text = at + 1;
    return true;
}

static bool scan_name(const char **text, const struct fj_word *words, bool whole, int64_t *value)
{
    const char *at = after_space(*text);
    for (; words->name; words++) {
        size_t length = 0;
        while (words->name[length] && lower(words->name[length]) == lower(at[length]))
            length++;
        if (!words->name[length] && !(whole && continues_word(at[length]))) {
            *text = at + length;
            *value = words->value;
            return true;
        }
    }
    return false;
}

bool fj_scan_word(const char **text, const struct fj_word *words, int64_t *value)
{
    return scan_name(text, words, true, value);
}

bool fj_scan_prefix(const char **text, const struct fj_word *words, int64_t *value)
{
    return scan_name(text, words, false, value);
}

bool fj_scan_integer(const char **text, int base, int64_t least, int64_t most, int64_t *value)
{
    char *end;
    int program_errno = errno;
    errno = 0;
    int64_t number = strtoll(*text, &end, base);
    bool overflowed = errno;
    errno = program_errno;
    if (overflowed || end == *text || number < least || number > most)
        return false;
    *text = end;
    *value = number;
    return true;
}

bool fj_scan_end(const char *text)
{
    return *after_space(text) == '\0';
}

const char *fj_word_name(const struct fj_word *words, int64_t value)
{
    while (words->name && words->value != value)
        words++;
    return words->name ? words->name : "";
}

char *fj_copy_text(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(fj_allocate(size), text, size);
}
