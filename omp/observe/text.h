#ifndef FJOMP_OBSERVE_TEXT_H
#define FJOMP_OBSERVE_TEXT_H

/* What printf would print, to be freed. Never NULL. */
char *fjomp_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

#endif
