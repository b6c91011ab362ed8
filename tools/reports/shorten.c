#include "tools/reports/shorten.h"

#include "tools/util.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 80 };

#ifdef HAVE_DEMANGLER
char *__cxa_demangle(const char *name, char *to, size_t *size, int *status);
#endif

/* The length of the operator's name at FROM, whose brackets need not match, or 0. */
static size_t operator_length(const char *start, const char *from)
{
    static const char word[] = "operator";
    if (!starts_with(from, word) ||
        (from > start && (isalnum((unsigned char)from[-1]) || from[-1] == '_')))
        return 0;
    const char *sign = from + strlen(word);
    return strlen(word) + (starts_with(sign, "()") || starts_with(sign, "[]") ? 2
                           : *sign == ' '                                     ? 1
                                          : strspn(sign, "<>=-+*/%&|^!~,"));
}

/* It only removes, so it works in place. A space outside brackets follows a return type, unless it
 * precedes a qualifier or an operator's template arguments. */
static void strip_brackets(char *name)
{
    char *to = name;
    int depth = 0;
    for (const char *from = name; *from;) {
        size_t length = operator_length(name, from);
        if (length) {
            to = depth ? to : (char *)memmove(to, from, length) + length;
            from += length;
        } else if (starts_with(from, "(anonymous namespace)::")) {
            from += strlen("(anonymous namespace)::");
        } else if (depth == 0 && (starts_with(from, " const") || starts_with(from, " &") ||
                                  starts_with(from, " <"))) {
            from += from[1] == '<' ? 1 : 1 + strspn(from + 1, "const&");
        } else {
            char character = *from++;
            depth += strchr("<([", character) != NULL;
            if (depth == 0 && character == ' ')
                to = name;
            else if (depth == 0)
                *to++ = character;
            depth -= depth > 0 && strchr(">)]", character) != NULL;
        }
    }
    *to = '\0';
}

char *readable_name(const char *symbol)
{
    /* A suffix such as ._omp_fn.0 is not part of the mangling. */
    int length = (int)strcspn(symbol, ".");
    char *stem = format("%.*s", length, symbol), *demangled = NULL;
#ifdef HAVE_DEMANGLER
    demangled = starts_with(stem, "_Z") ? __cxa_demangle(stem, NULL, NULL, NULL) : NULL;
#endif
    if (demangled)
        strip_brackets(demangled);
    const char *name = demangled && *demangled ? demangled : stem;
    size_t excess = strlen(name) > LONGEST_NAME ? strlen(name) - LONGEST_NAME : 0;
    /* A qualified name says most at its end, and a mangled one at its start. */
    char *result = !excess ? format("%s%s", name, symbol + length)
                   : starts_with(name, "_Z")
                       ? format("%.*s...%s", LONGEST_NAME, name, symbol + length)
                       : format("...%s%s", name + excess, symbol + length);
    free(demangled);
    free(stem);
    return result;
}
