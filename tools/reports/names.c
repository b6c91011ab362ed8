/* Functions and source lines, from libdw. Without it, a site is a file and an address. */
#include "tools/reports/report.h"
#include "tools/reports/shorten.h"
#include "tools/util.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_LIBDW
#include <elfutils/libdwfl.h>

/* A function's first row has the line of its directive. A call's is the last before the return. */
static char *source_in(Dwarf_Die *unit, Dwarf_Addr address, bool is_function)
{
    Dwarf_Line *line = dwarf_getsrc_die(unit, address);
    Dwarf_Lines *lines;
    size_t count = 0;
    if (is_function && dwarf_getsrclines(unit, &lines, &count) != 0)
        count = 0;
    for (size_t i = count; i-- > 0;) {
        Dwarf_Addr start;
        bool is_end;
        Dwarf_Line *row = dwarf_onesrcline(lines, i);
        if (dwarf_lineaddr(row, &start) == 0 && start == address &&
            dwarf_lineendsequence(row, &is_end) == 0 && !is_end)
            line = row;
    }
    int number;
    const char *file = line ? dwarf_linesrc(line, NULL, NULL) : NULL;
    return file && dwarf_lineno(line, &number) == 0 ? format("%s:%d", basename(file), number)
                                                    : NULL;
}

/* It asks each unit, since clang writes no table of their addresses. */
static void look_up(Dwfl_Module *module, struct site *site)
{
    bool is_function = site->kind <= TASK_SITE;
    Dwarf_Addr address = site->address - !is_function, bias;
    const char *symbol = dwfl_module_addrname(module, address);
    site->function = symbol ? readable_name(symbol) : NULL;
    for (Dwarf_Die *unit = NULL;
         !site->source && (unit = dwfl_module_nextcu(module, unit, &bias)) != NULL;)
        if (dwarf_haspc(unit, address - bias) > 0)
            site->source = source_in(unit, address - bias, is_function);
}

/* Separate debugging information is found by its build id, and never fetched from a server. */
static void look_up_all(struct site **sites, size_t count)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_build_id_find_debuginfo};
    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *module =
        session ? dwfl_report_elf(session, "", sites[0]->file, -1, 0, true) : NULL;
    if (module && dwfl_report_end(session, NULL, NULL) == 0)
        for (size_t i = 0; i < count; i++)
            look_up(module, sites[i]);
    dwfl_end(session);
}
#else
static void look_up_all(FJ_UNUSED struct site **sites, FJ_UNUSED size_t count)
{
}
#endif

void name_sites(struct site **sites, size_t count)
{
    for (size_t first = 0, end = 1; first < count; first = end++) {
        const char *file = sites[first]->file;
        while (file && end < count && strcmp(sites[end]->file, file) == 0)
            end++;
        if (file)
            look_up_all(sites + first, end - first);
    }
    for (size_t i = 0; i < count; i++)
        if (!sites[i]->function && sites[i]->address)
            sites[i]->function =
                format("%s+0x%" PRIx64, basename(sites[i]->file ?: "?"), sites[i]->address);
}
