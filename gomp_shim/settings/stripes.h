/* Locks for process-wide data, chosen by address. A forked child finds them all free. */
#ifndef SHIM_STRIPES_H
#define SHIM_STRIPES_H

enum { SHIM_STRIPE_BITS = 6, SHIM_STRIPES = 1 << SHIM_STRIPE_BITS };

/* Returns the number of the stripe that it took. Hold one at a time. */
unsigned shim_take_stripe(const void *address);
void shim_release_stripe(unsigned stripe);

#endif
