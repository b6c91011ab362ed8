/* ThreadSanitizer's interface, for programs that bring it. */
#ifndef SHIM_OBSERVE_SANITIZER_H
#define SHIM_OBSERVE_SANITIZER_H

/* What a thread did before a release happens before what follows an acquire of the same address.
 * The sanitizer forgets an address when its heap block is freed. */
void shim_sanitizer_release(void *address);
void shim_sanitizer_acquire(void *address);

/* Call once, when the sanitizer is surely running. */
void shim_sanitizer_start(void);

/* Between these, the sanitizer ignores the calling thread's reads and writes. */
void shim_sanitizer_look_away(void);
void shim_sanitizer_look_back(void);

#endif
