#include "omp/observe/elf.h"

#include "libfj/base/fail.h"

#include <elf.h>
#include <string.h>

struct fj_bytes fjomp_bytes_part(struct fj_bytes bytes, uint64_t offset, uint64_t size)
{
    if (!bytes.at || offset > fjomp_bytes_size(bytes) || size > fjomp_bytes_size(bytes) - offset)
        return (struct fj_bytes){0};
    return (struct fj_bytes){bytes.at + offset, bytes.at + offset + size};
}

const char *fjomp_bytes_string(struct fj_bytes bytes, uint64_t offset)
{
    if (offset >= fjomp_bytes_size(bytes) ||
        !memchr(bytes.at + offset, 0, fjomp_bytes_size(bytes) - offset))
        return NULL;
    return (const char *)bytes.at + offset;
}

static bool read_at(struct fj_bytes bytes, uint64_t offset, void *to, size_t size)
{
    struct fj_bytes part = fjomp_bytes_part(bytes, offset, size);
    return part.at && memcpy(to, part.at, size);
}

struct fj_bytes fjomp_elf_open(const char *path)
{
    static struct file {
        struct file *next;
        const char *path;
        struct fj_bytes image;
    } * files;
    struct file *file = files;
    while (file && strcmp(file->path, path) != 0)
        file = file->next;
    if (!file) {
        file = fj_allocate(sizeof *file);
        *file = (struct file){files, path, fj_os_map_file(path)};
        files = file;
    }
    return file->image;
}

static struct fj_bytes contents(struct fj_bytes image, const Elf64_Shdr *section)
{
    if (section->sh_type == SHT_NOBITS || (section->sh_flags & SHF_COMPRESSED))
        return (struct fj_bytes){0};
    return fjomp_bytes_part(image, section->sh_offset, section->sh_size);
}

struct fj_bytes fjomp_elf_section(struct fj_bytes image, const char *name)
{
    Elf64_Ehdr file;
    Elf64_Shdr names, section;
    if (!read_at(image, 0, &file, sizeof file) || memcmp(file.e_ident, ELFMAG, SELFMAG) != 0 ||
        !read_at(image, file.e_shoff + file.e_shstrndx * sizeof names, &names, sizeof names))
        return (struct fj_bytes){0};
    for (unsigned i = 0; i < file.e_shnum && read_at(image, file.e_shoff + i * sizeof section,
                                                     &section, sizeof section);
         i++) {
        const char *found = fjomp_bytes_string(contents(image, &names), section.sh_name);
        if (found && strcmp(found, name) == 0)
            return contents(image, &section);
    }
    return (struct fj_bytes){0};
}

static const char *find_function(struct fj_bytes symbols, struct fj_bytes names, uint64_t address)
{
    Elf64_Sym symbol;
    for (uint64_t at = 0; read_at(symbols, at, &symbol, sizeof symbol); at += sizeof symbol)
        if (symbol.st_value == address && ELF64_ST_TYPE(symbol.st_info) == STT_FUNC)
            return fjomp_bytes_string(names, symbol.st_name);
    return NULL;
}

/* GCC's outlined functions are static, so the dynamic symbols never have them. */
const char *fjomp_elf_function(struct fj_bytes image, uint64_t address)
{
    return find_function(fjomp_elf_section(image, ".symtab"), fjomp_elf_section(image, ".strtab"),
                         address);
}
