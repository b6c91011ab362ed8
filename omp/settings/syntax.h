/* The kinds of value that environment variables take: how each is read, and how it is shown. */
#ifndef FJOMP_SETTINGS_SYNTAX_H
#define FJOMP_SETTINGS_SYNTAX_H

#include "libfj/base/scan.h"

#include <stdio.h>

struct fjomp_value {
    bool given;
    int64_t number; /* or a word's value, a list's first entry, a schedule's kind, an allocator */
    int chunk;      /* of a schedule */
    unsigned count; /* of a list's entries */
    unsigned *list;
    char *text; /* as it was typed */
};

struct fjomp_syntax {
    /* Returns the text that follows the value, or NULL if there is no value. */
    const char *(*scan)(const struct fjomp_syntax *syntax, const char *text,
                        struct fjomp_value *value);
    void (*show)(const struct fjomp_syntax *syntax, const struct fjomp_value *value, FILE *out);
    const char *expected; /* completes "expected ..." in a warning */
    const struct fj_word *words;
    int64_t least, most;
    const struct fjomp_syntax *libomps; /* if libomp takes more than libgomp does */
};

enum fjomp_display { FJOMP_DISPLAY_NOTHING, FJOMP_DISPLAY_STANDARD, FJOMP_DISPLAY_VERBOSE };

enum fjomp_library { FJOMP_LIBRARY_THROUGHPUT, FJOMP_LIBRARY_TURNAROUND, FJOMP_LIBRARY_SERIAL };

extern const struct fjomp_syntax fjomp_affinity_format_syntax, fjomp_allocator_syntax,
    fjomp_block_time_syntax, fjomp_boolean_syntax, fjomp_byte_size_syntax, fjomp_display_syntax,
    fjomp_league_policy_syntax, fjomp_levels_syntax, fjomp_library_syntax, fjomp_limit_syntax,
    fjomp_natural_syntax, fjomp_offload_syntax, fjomp_policies_syntax, fjomp_pool_size_syntax,
    fjomp_positive_syntax, fjomp_schedule_syntax, fjomp_spin_count_syntax, fjomp_stack_size_syntax,
    fjomp_switch_syntax, fjomp_team_sizes_syntax, fjomp_text_syntax, fjomp_tool_syntax,
    fjomp_wait_policy_syntax;

/* Sets VALUE only if the whole of TEXT is valid. */
bool fjomp_parse_value(const struct fjomp_syntax *syntax, const char *text,
                       struct fjomp_value *value);
void fjomp_free_value(struct fjomp_value *value);

#endif
