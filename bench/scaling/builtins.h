/* Included before every source that is compiled for the simulator, so that it sees the instructions
 * that ThreadSanitizer's hooks leave out. */
#undef __SANITIZE_THREAD__

#ifndef __ASSEMBLER__
#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
void machine_pause(void);
void machine_prefetch(const void *address);
unsigned long long machine_ticks(void);
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#define __builtin_ia32_pause() machine_pause()
#define __builtin_ia32_rdtsc() machine_ticks()
#define __kmp_hardware_timestamp machine_ticks
#define __builtin_prefetch(address, ...) machine_prefetch((const void *)(address))
#endif
