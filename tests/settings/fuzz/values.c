/* A value that any variable accepts is displayed as text that it accepts too. */
#include "omp/routines.h"
#include "omp/settings/variables.h"
#include "tests/settings/fuzz/fuzz.h"

#define SYNTAX(name, syntax, ...) &fjomp_##syntax##_syntax,

static void release(const struct fjomp_syntax *syntax, struct fjomp_value *value)
{
    if (syntax == &fjomp_allocator_syntax)
        omp_destroy_allocator(value->number);
    fjomp_free_value(value);
}

static void check_syntax(const struct fjomp_syntax *syntax, const char *text)
{
    struct fjomp_value value;
    struct fjomp_value again;
    if (!syntax->scan || !fjomp_parse_value(syntax, text, &value))
        return;
    char *shown;
    size_t size;
    FILE *out = open_memstream(&shown, &size);
    syntax->show(syntax, &value, out);
    /* A stack size is displayed in bytes, and typed in kilobytes. */
    fputs(syntax == &fjomp_stack_size_syntax ? "B" : "", out);
    fclose(out);
    if (!fjomp_parse_value(syntax, shown, &again))
        abort();
    assert(again.count == value.count);
    assert(again.number == value.number || syntax == &fjomp_allocator_syntax);
    release(syntax, &again);
    release(syntax, &value);
    free(shown);
}

static void fuzz_text(char *text)
{
    static const struct fjomp_syntax *const syntaxes[] = {FJOMP_VARIABLES(SYNTAX)};
    for (size_t i = 0; i < FJ_LENGTH(syntaxes); i++)
        check_syntax(syntaxes[i], text);
}
