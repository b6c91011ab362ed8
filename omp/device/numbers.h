/* Device numbers. libfj drives no device, so the only valid ones name the host. */
#ifndef FJOMP_DEVICE_NUMBERS_H
#define FJOMP_DEVICE_NUMBERS_H

#include "libfj/base/base.h"

/*
 * Whether a routine's DEVICE argument names the host. Ends the program for omp_invalid_device, and
 * for any other device when offloading is mandatory.
 */
bool fjomp_is_host(int device);

#endif
