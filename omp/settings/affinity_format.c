#include "omp/settings/affinity_format.h"

#include "libfj/base/scan.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_WIDTH = 1000000 };

static const struct fj_word types[] = {
    {"{team_num}", 't'},
    {"{num_teams}", 'T'},
    {"{nesting_level}", 'L'},
    {"{thread_num}", 'n'},
    {"{num_threads}", 'N'},
    {"{ancestor_tnum}", 'a'},
    {"{host}", 'H'},
    {"{process_id}", 'P'},
    {"{native_thread_id}", 'i'},
    {"{thread_affinity}", 'A'},
};

struct field {
    char type;
    bool zeros, right;
    int width;
};

/* TEXT follows a percent sign. Returns what follows the field, or NULL if that is not valid. */
static const char *scan_field(const char *text, struct field *field, bool lenient)
{
    *field = (struct field){.type = '%'};
    if (*text == '%')
        return text + 1;
    field->zeros = strncmp(text, "0.", 2) == 0;
    text += field->zeros || (lenient && *text == '0');
    field->right = *text == '.';
    text += field->right;
    int64_t width = 0;
    if (*text >= '1' && *text <= '9' ? !fj_scan_decimal(&text, 1, MOST_WIDTH, &width)
                                     : field->right)
        return NULL;
    field->width = (int)width;
    for (size_t i = 0; i < FJ_LENGTH(types); i++) {
        field->type = (char)types[i].value;
        if (*text == field->type)
            return text + 1;
        if (strncmp(text, types[i].name, strlen(types[i].name)) == 0)
            return text + strlen(types[i].name);
    }
    return NULL;
}

const char *fjomp_affinity_format_fault(const char *format)
{
    struct field field;
    for (const char *start; (start = strchr(format, '%'));)
        if (!(format = scan_field(start + 1, &field, false)))
            return start;
    return NULL;
}

struct output {
    char *buffer;
    size_t size;
    size_t length; /* including what did not fit */
};

__attribute__((format(printf, 2, 3))) static void print(struct output *out, const char *format, ...)
{
    bool fits = out->length < out->size;
    va_list arguments;
    va_start(arguments, format);
    out->length += (size_t)vsnprintf(fits ? out->buffer + out->length : NULL,
                                     fits ? out->size - out->length : 0, format, arguments);
    va_end(arguments);
}

static void print_cpus(struct output *out, const struct fjomp_thread_facts *facts)
{
    const struct fj_cpu_set *cpus = facts->cpus;
    const char *separator = "";
    for (FJ_EACH_CPU(cpu, cpus)) {
        unsigned run = fj_cpu_set_run(cpus, cpu);
        print(out, "%s%u", separator, cpu);
        cpu += run - 1;
        if (run > 1)
            print(out, run == 2 && facts->like_libomp ? ",%u" : "-%u", cpu);
        separator = ",";
    }
}

static void print_padded_cpus(struct output *out, struct field field,
                              const struct fjomp_thread_facts *facts)
{
    struct output measured = {0};
    print_cpus(&measured, facts);
    int padding = FJ_MAX(field.width - (int)measured.length, 0);
    print(out, "%*s", field.right ? padding : 0, "");
    print_cpus(out, facts);
    print(out, "%*s", field.right ? 0 : padding, "");
}

static int number_of(char type, const struct fjomp_thread_facts *facts)
{
    switch (type) {
    case 't':
        return facts->team_number;
    case 'T':
        return facts->team_count;
    case 'L':
        return facts->level;
    case 'n':
        return facts->thread_number;
    case 'N':
        return facts->thread_count;
    case 'a':
        return facts->ancestor_number;
    case 'i':
        return (int)facts->handle;
    default:
        return facts->process;
    }
}

static void print_field(struct output *out, struct field field,
                        const struct fjomp_thread_facts *facts)
{
    int width = field.right ? field.width : -field.width;
    if (field.type == '%')
        print(out, "%%");
    else if (field.type == 'A')
        print_padded_cpus(out, field, facts);
    else if (field.type == 'H')
        print(out, "%*s", width, facts->host);
    else if (field.type == 'i' && !facts->like_libomp)
        print(out, field.zeros ? "%#0*" PRIxPTR : "%#*" PRIxPTR, width, facts->handle);
    else
        print(out, field.zeros ? "%0*d" : "%*d", width, number_of(field.type, facts));
}

static const char *skip_field(const char *text)
{
    text += strspn(text, "0123456789.");
    text += *text == '{' ? strcspn(text, "}") : 0;
    return *text ? text + 1 : text;
}

size_t fjomp_expand_affinity_format(char *buffer, size_t size, const char *format,
                                    const struct fjomp_thread_facts *facts)
{
    struct output out = {.size = size};
    out.buffer = buffer;
    for (const char *start; (start = strchr(format, '%'));) {
        struct field field;
        print(&out, "%.*s", (int)(start - format), format);
        format = scan_field(start + 1, &field, true);
        if (format) {
            print_field(&out, field, facts);
        } else {
            print(&out, "undefined");
            format = skip_field(start + 1);
        }
    }
    print(&out, "%s", format);
    return out.length;
}
