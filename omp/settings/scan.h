/* Pieces of a setting's text. Each function skips white space, and moves *TEXT past what it
 * matched only on success. None depends on the locale, which the program may have set by now. */
#ifndef FJOMP_SETTINGS_SCAN_H
#define FJOMP_SETTINGS_SCAN_H

#include "libfj/base/base.h"

/* An array of these ends with a null name. The first name for a value is the one displayed. */
struct fjomp_word {
    const char *name;
    int64_t value;
};

bool fjomp_scan_char(const char **text, char wanted);

/* One of WORDS, whole, in any letter case. */
bool fjomp_scan_word(const char **text, const struct fjomp_word *words, int64_t *value);

/* An integer from LEAST to MOST. BASE is as for strtol. */
bool fjomp_scan_integer(const char **text, int base, int64_t least, int64_t most, int64_t *value);

static inline bool fjomp_scan_decimal(const char **text, int64_t least, int64_t most,
                                      int64_t *value)
{
    return fjomp_scan_integer(text, 10, least, most, value);
}

bool fjomp_scan_end(const char *text);

/* "" if none of WORDS has that value. */
const char *fjomp_word_name(const struct fjomp_word *words, int64_t value);

/* The caller frees it. */
char *fjomp_copy_text(const char *text);

#endif
