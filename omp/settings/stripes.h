/* Locks for process-wide data, chosen by address. A forked child finds them all free. */
#ifndef FJOMP_SETTINGS_STRIPES_H
#define FJOMP_SETTINGS_STRIPES_H

enum { FJOMP_STRIPE_BITS = 6, FJOMP_STRIPES = 1 << FJOMP_STRIPE_BITS };

/* Returns the number of the stripe that it took. Hold one at a time. */
unsigned fjomp_take_stripe(const void *address);
void fjomp_release_stripe(unsigned stripe);

#endif
