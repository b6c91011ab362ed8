#include "tools/json.h"

#include <string.h>

/* The length of the UTF-8 character at START, or 0 if it is malformed. */
static size_t character_length(const unsigned char *start, size_t room)
{
    static const uint32_t least[] = {[2] = 0x80, 0x800, 0x10000};
    if (*start < 0x80)
        return 1;
    size_t length = *start >= 0xf0 ? 4 : *start >= 0xe0 ? 3 : 2;
    if (*start < 0xc0 || *start > 0xf4 || length > room)
        return 0;
    uint32_t code = *start & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if (start[i] >> 6 != 2)
            return 0;
        code = code << 6 | (start[i] & 0x3f);
    }
    bool is_surrogate = code >> 11 == 0xd800 >> 11;
    return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

void json_text(FILE *out, struct text text)
{
    if (!text.start) {
        fputs("null", out);
        return;
    }
    putc('"', out);
    for (size_t i = 0; i < text.length;) {
        const unsigned char *next = (const unsigned char *)text.start + i;
        size_t length = character_length(next, text.length - i);
        if (!length || *next < ' ' || *next == '"' || *next == '\\')
            fprintf(out, "\\u%04x", length ? *next : 0xfffd);
        else
            fwrite(next, 1, length, out);
        i += FJ_MAX(length, 1);
    }
    putc('"', out);
}

void json_string(FILE *out, const char *string)
{
    json_text(out, (struct text){string, string ? strlen(string) : 0});
}
