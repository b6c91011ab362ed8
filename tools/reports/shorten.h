/* Names that fit on a line. */
#ifndef REPORTS_SHORTEN_H
#define REPORTS_SHORTEN_H

/* SYMBOL, demangled, with no return type, parameters or template arguments. To be freed. */
char *readable_name(const char *symbol);

#endif
