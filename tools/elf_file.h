/* What an executable or library asks of the loader. */
#ifndef FJRUN_ELF_FILE_H
#define FJRUN_ELF_FILE_H

/* Kinds of imported symbol. */
enum {
    CALLS_GOMP = 1,   /* libgomp's ABI */
    CALLS_KMP = 2,    /* libomp's own ABI, which clang uses */
    CALLS_NATIVE = 4, /* fj.h */
    CALLS_LOADER = 8, /* ways to load or start other code */
};

struct elf_file {
    enum { ELF_UNKNOWN, ELF_FOREIGN, ELF_STATIC, ELF_DYNAMIC } kind;
    unsigned calls;
    char *interpreter; /* of an ELF_DYNAMIC program; release with free() */
};

/* KIND describes a program: a script, or an unreadable or damaged file, is ELF_UNKNOWN. */
struct elf_file read_elf_file(const char *path);

/* The CALLS_ bit for a symbol's name, or 0. */
unsigned kind_of_call(const char *symbol);

#endif
