#include "tools/elf_file.h"

#include "tools/util.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

/* fjrun's own ELF header, which the link editor provides. */
extern const ElfW(Ehdr) __ehdr_start;

unsigned kind_of_call(const char *symbol)
{
    static const struct {
        const char *prefix;
        unsigned kind;
    } kinds[] = {
        {"GOMP_", CALLS_GOMP},     {"GOACC_", CALLS_GOMP},        {"omp_", CALLS_GOMP},
        {"__kmpc_", CALLS_KMP},    {"fj_", CALLS_NATIVE},         {"dlopen", CALLS_LOADER},
        {"dlmopen", CALLS_LOADER}, {"execl", CALLS_LOADER},       {"execv", CALLS_LOADER},
        {"fexecve", CALLS_LOADER}, {"posix_spawn", CALLS_LOADER}, {"popen", CALLS_LOADER},
        {"system", CALLS_LOADER},  {"acc_", CALLS_GOMP},
    };
    for (size_t i = 0; i < FJ_LENGTH(kinds); i++)
        if (starts_with(symbol, kinds[i].prefix))
            return kinds[i].kind;
    return 0;
}

/* An array within the file, or NULL if the file does not hold it. */
static const void *array_at(struct text file, size_t offset, size_t count, size_t size)
{
    bool aligned = size == 1 || offset % sizeof(ElfW(Addr)) == 0;
    bool inside = offset <= file.length && count <= (file.length - offset) / size;
    return aligned && inside ? file.start + offset : NULL;
}

static const char *strings_at(struct text file, size_t offset, size_t length)
{
    const char *strings = array_at(file, offset, length, 1);
    return strings && length && !strings[length - 1] ? strings : NULL;
}

static bool read_imports(struct text file, const ElfW(Shdr) * table, const ElfW(Shdr) * strings,
                         unsigned *calls)
{
    size_t count = table->sh_size / sizeof(ElfW(Sym));
    const ElfW(Sym) *symbols = array_at(file, table->sh_offset, count, sizeof *symbols);
    const char *names = strings_at(file, strings->sh_offset, strings->sh_size);
    if (!symbols || !names)
        return false;
    for (size_t i = 0; i < count; i++)
        if (symbols[i].st_shndx == SHN_UNDEF && symbols[i].st_name < strings->sh_size)
            *calls |= kind_of_call(names + symbols[i].st_name);
    return true;
}

static struct elf_file parse(struct text file)
{
    struct elf_file elf = {ELF_UNKNOWN, 0, NULL};
    const ElfW(Ehdr) *header = array_at(file, 0, 1, sizeof *header);
    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return elf;
    if (header->e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS] ||
        header->e_machine != __ehdr_start.e_machine)
        return (struct elf_file){.kind = ELF_FOREIGN};

    const ElfW(Phdr) *segments = array_at(file, header->e_phoff, header->e_phnum, sizeof *segments);
    const ElfW(Shdr) *sections = array_at(file, header->e_shoff, header->e_shnum, sizeof *sections);
    if (!segments || !sections)
        return elf;
    const char *interpreter = NULL;
    for (size_t i = 0; i < header->e_phnum; i++)
        if (segments[i].p_type == PT_INTERP)
            interpreter = strings_at(file, segments[i].p_offset, segments[i].p_filesz);

    bool has_imports = false, has_versions = false;
    for (const ElfW(Shdr) *section = sections; section < sections + header->e_shnum; section++) {
        if (section->sh_type == SHT_DYNSYM && section->sh_link < header->e_shnum)
            has_imports = read_imports(file, section, &sections[section->sh_link], &elf.calls);
        has_versions |= section->sh_type == SHT_GNU_verdef;
    }
    /* The loader itself has no interpreter either, but it defines symbol versions. */
    if (!interpreter && !has_versions)
        elf.kind = ELF_STATIC;
    if (interpreter && has_imports) {
        elf.kind = ELF_DYNAMIC;
        elf.interpreter = format("%s", interpreter);
    }
    return elf;
}

struct elf_file read_elf_file(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return (struct elf_file){.kind = ELF_UNKNOWN};
    struct text file = map_file(descriptor);
    close(descriptor);
    struct elf_file elf = parse(file);
    unmap_file(file);
    return elf;
}
