/* See section 6.2 of the DWARF 5 standard. A read past the end of some bytes gives 0. */
#include "omp/observe/lines.h"

#include "omp/observe/elf.h"
#include "omp/observe/text.h"

#include <inttypes.h>
#include <string.h>

enum opcode {
    EXTENDED,
    COPY,
    ADVANCE_PC,
    ADVANCE_LINE,
    SET_FILE,
    CONST_ADD_PC = 8,
    FIXED_ADVANCE_PC
};
enum extended_opcode { END_SEQUENCE = 1, SET_ADDRESS };
enum form { DATA2 = 5, DATA4, DATA8, STRING, BLOCK, DATA1 = 11, STRP = 14, DATA16 = 30, LINE_STRP };
enum { PATH_FIELD = 1 };

struct unit {
    struct fj_bytes image, operand_counts, tables, program;
    unsigned version, offset_size, address_step, line_range, first_special;
    int line_base;
};

struct row {
    uint64_t address, file, line;
};

static struct fj_bytes take(struct fj_bytes *bytes, uint64_t size)
{
    struct fj_bytes part = fjomp_bytes_part(*bytes, 0, size);
    bytes->at = part.at ? part.end : bytes->end;
    return part;
}

static uint64_t fixed(struct fj_bytes *bytes, unsigned size)
{
    struct fj_bytes part = take(bytes, size);
    uint64_t value = 0;
    for (unsigned i = 0; part.at && i < size; i++)
        value = value << 8 | part.at[__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? i : size - 1 - i];
    return value;
}

static uint64_t leb128(struct fj_bytes *bytes, bool is_signed)
{
    uint64_t value = 0, weight = 1, byte;
    do {
        byte = fixed(bytes, 1);
        value += (byte & 0x7f) * weight;
        weight <<= 7;
    } while (byte & 0x80);
    return is_signed && (byte & 0x40) ? value - weight : value;
}

static const char *string(struct fj_bytes *bytes)
{
    const char *text = fjomp_bytes_string(*bytes, 0);
    take(bytes, text ? strlen(text) + 1 : UINT64_MAX);
    return text;
}

/* Returns false if the unit cannot be understood. */
static bool read_unit(struct fj_bytes *section, struct unit *unit)
{
    uint64_t length = fixed(section, 4);
    unit->offset_size = length == UINT32_MAX ? 8 : 4;
    unit->program = take(section, length == UINT32_MAX ? fixed(section, 8) : length);
    unit->version = (unsigned)fixed(&unit->program, 2);
    take(&unit->program, unit->version >= 5 ? 2 : 0);
    struct fj_bytes header = take(&unit->program, fixed(&unit->program, unit->offset_size));
    unit->address_step = (unsigned)fixed(&header, 1);
    take(&header, unit->version >= 4 ? 2 : 1);
    unit->line_base = (int)(fixed(&header, 1) ^ 0x80) - 0x80;
    unit->line_range = (unsigned)fixed(&header, 1);
    unit->first_special = (unsigned)fixed(&header, 1);
    unit->operand_counts = take(&header, unit->first_special - 1);
    unit->tables = header;
    return unit->version >= 2 && unit->version <= 5 && unit->line_range && unit->operand_counts.at;
}

/* Runs one instruction. Returns whether it makes a row. */
static bool step(struct unit *unit, struct row *row)
{
    struct fj_bytes *program = &unit->program;
    unsigned opcode = (unsigned)fixed(program, 1);
    if (opcode >= unit->first_special) {
        row->address += (opcode - unit->first_special) / unit->line_range * unit->address_step;
        row->line += unit->line_base + (int)((opcode - unit->first_special) % unit->line_range);
        return true;
    }
    if (opcode == EXTENDED) {
        struct fj_bytes instruction = take(program, leb128(program, false));
        uint64_t extended = fixed(&instruction, 1);
        if (extended == END_SEQUENCE)
            *row = (struct row){0, 1, 1};
        else if (extended == SET_ADDRESS)
            row->address = fixed(&instruction, sizeof row->address);
    } else if (opcode == ADVANCE_PC) {
        row->address += leb128(program, false) * unit->address_step;
    } else if (opcode == ADVANCE_LINE) {
        row->line += leb128(program, true);
    } else if (opcode == SET_FILE) {
        row->file = leb128(program, false);
    } else if (opcode == CONST_ADD_PC) {
        row->address += (UINT8_MAX - unit->first_special) / unit->line_range * unit->address_step;
    } else if (opcode == FIXED_ADVANCE_PC) {
        row->address += fixed(program, 2);
    } else {
        for (unsigned i = unit->operand_counts.at[opcode - 1]; i > 0; i--)
            leb128(program, false);
    }
    return opcode == COPY;
}

/* Reads a field of a DWARF 5 table, and returns it if it is a string. */
static const char *field(struct unit *unit, uint64_t form)
{
    static const unsigned char sizes[] = {
        [DATA1] = 1, [DATA2] = 2, [DATA4] = 4, [DATA8] = 8, [DATA16] = 16};
    struct fj_bytes *tables = &unit->tables;
    if (form == STRING)
        return string(tables);
    if (form == STRP || form == LINE_STRP)
        return fjomp_bytes_string(
            fjomp_elf_section(unit->image, form == STRP ? ".debug_str" : ".debug_line_str"),
            fixed(tables, unit->offset_size));
    if (form < sizeof sizes && sizes[form])
        take(tables, sizes[form]);
    else if (form == BLOCK)
        take(tables, leb128(tables, false));
    else
        leb128(tables, false);
    return NULL;
}

/* Reads a DWARF 5 table, and returns the path in its entry NUMBER. */
static const char *path_in_table(struct unit *unit, uint64_t number)
{
    const char *path = NULL;
    uint64_t fields = fixed(&unit->tables, 1);
    struct fj_bytes formats = unit->tables;
    for (uint64_t i = 0; i < 2 * fields; i++)
        leb128(&unit->tables, false);
    uint64_t entries = leb128(&unit->tables, false);
    for (uint64_t entry = 0; fields && entry < entries && fjomp_bytes_size(unit->tables); entry++) {
        struct fj_bytes format = formats;
        for (uint64_t i = 0; i < fields; i++) {
            uint64_t meaning = leb128(&format, false);
            const char *text = field(unit, leb128(&format, false));
            if (entry == number && meaning == PATH_FIELD)
                path = text;
        }
    }
    return path;
}

/* The directories come first. */
static const char *file_name(struct unit *unit, uint64_t number)
{
    if (unit->version >= 5) {
        path_in_table(unit, 0);
        return path_in_table(unit, number);
    }
    const char *name;
    while ((name = string(&unit->tables)) && *name)
        continue;
    while ((name = string(&unit->tables)) && *name && --number > 0)
        for (int i = 0; i < 3; i++)
            leb128(&unit->tables, false);
    return name;
}

/* GCC gives the first row of a construct's function the line of its pragma. */
char *fjomp_source_line(struct fj_bytes image, uint64_t address)
{
    struct fj_bytes section = fjomp_elf_section(image, ".debug_line");
    while (fjomp_bytes_size(section)) {
        struct unit unit = {.image = image};
        if (!read_unit(&section, &unit))
            continue;
        for (struct row row = {0, 1, 1}; fjomp_bytes_size(unit.program);)
            if (step(&unit, &row) && row.address == address) {
                const char *name = file_name(&unit, row.file);
                return name && *name ? fjomp_text("%s:%" PRIu64, name, row.line) : NULL;
            }
    }
    return NULL;
}
