/* The kinds of value that environment variables take: how each is read, and how it is shown. */
#ifndef SHIM_SYNTAX_H
#define SHIM_SYNTAX_H

#include "gomp_shim/settings/scan.h"

#include <stdio.h>

struct shim_value {
    bool given;
    int64_t number; /* or a word's value, a list's first entry, a schedule's kind, an allocator */
    int chunk;      /* of a schedule */
    unsigned count; /* of a list's entries */
    unsigned *list;
    char *text; /* as it was typed */
};

struct shim_syntax {
    /* Returns the text that follows the value, or NULL if there is no value. */
    const char *(*scan)(const struct shim_syntax *syntax, const char *text,
                        struct shim_value *value);
    void (*show)(const struct shim_syntax *syntax, const struct shim_value *value, FILE *out);
    const char *expected; /* completes "expected ..." in a warning */
    const struct shim_word *words;
    int64_t least, most;
};

enum shim_display { SHIM_DISPLAY_NOTHING, SHIM_DISPLAY_STANDARD, SHIM_DISPLAY_VERBOSE };

extern const struct shim_syntax shim_affinity_format_syntax, shim_allocator_syntax,
    shim_boolean_syntax, shim_defer_syntax, shim_display_syntax, shim_levels_syntax,
    shim_limit_syntax, shim_natural_syntax, shim_offload_syntax, shim_policies_syntax,
    shim_positive_syntax, shim_schedule_syntax, shim_spin_count_syntax, shim_stack_size_syntax,
    shim_switch_syntax, shim_team_sizes_syntax, shim_text_syntax, shim_wait_policy_syntax;

/* Sets VALUE only if the whole of TEXT is valid. */
bool shim_parse_value(const struct shim_syntax *syntax, const char *text, struct shim_value *value);
void shim_free_value(struct shim_value *value);

#endif
