/* Pieces of a setting's text. Each function skips white space, and moves *TEXT past what it
 * matched only on success. None depends on the locale, which the program may have set by now. */
#ifndef FJ_BASE_SCAN_H
#define FJ_BASE_SCAN_H

#include "libfj/base/base.h"

/* An array of these ends with a null name. The first name for a value is the one displayed. */
struct fj_word {
    const char *name;
    int64_t value;
};

bool fj_scan_char(const char **text, char wanted);

/* One of WORDS, whole, in any letter case. */
bool fj_scan_word(const char **text, const struct fj_word *words, int64_t *value);

/* The first of WORDS that the text starts with, whatever follows. */
bool fj_scan_prefix(const char **text, const struct fj_word *words, int64_t *value);

/* An integer from LEAST to MOST. BASE is as for strtol. */
bool fj_scan_integer(const char **text, int base, int64_t least, int64_t most, int64_t *value);

static inline bool fj_scan_decimal(const char **text, int64_t least, int64_t most, int64_t *value)
{
    return fj_scan_integer(text, 10, least, most, value);
}

bool fj_scan_end(const char *text);

/* "" if none of WORDS has that value. */
const char *fj_word_name(const struct fj_word *words, int64_t value);

/* The caller frees it. */
char *fj_copy_text(const char *text);

#endif
