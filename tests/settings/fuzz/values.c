/* A value that any variable accepts is displayed as text that it accepts too. */
#include "gomp_shim/abi.h"
#include "gomp_shim/settings/variables.h"
#include "tests/settings/fuzz/fuzz.h"

#define SYNTAX(name, syntax, ...) &shim_##syntax##_syntax,

static void release(const struct shim_syntax *syntax, struct shim_value *value)
{
    if (syntax == &shim_allocator_syntax)
        omp_destroy_allocator(value->number);
    shim_free_value(value);
}

static void check_syntax(const struct shim_syntax *syntax, const char *text)
{
    struct shim_value value;
    struct shim_value again;
    if (!shim_parse_value(syntax, text, &value))
        return;
    char *shown;
    size_t size;
    FILE *out = open_memstream(&shown, &size);
    syntax->show(syntax, &value, out);
    /* A stack size is displayed in bytes, and typed in kilobytes. */
    fputs(syntax == &shim_stack_size_syntax ? "B" : "", out);
    fclose(out);
    if (!shim_parse_value(syntax, shown, &again))
        abort();
    assert(again.count == value.count);
    assert(again.number == value.number || syntax == &shim_allocator_syntax);
    release(syntax, &again);
    release(syntax, &value);
    free(shown);
}

static void fuzz_text(char *text)
{
    static const struct shim_syntax *const syntaxes[] = {SHIM_VARIABLES(SYNTAX)};
    for (size_t i = 0; i < FJ_LENGTH(syntaxes); i++)
        check_syntax(syntaxes[i], text);
}
