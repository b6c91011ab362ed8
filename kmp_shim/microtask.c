/* C cannot make a call whose number of arguments is known only at run time, so that takes a few
 * instructions for each processor. They have unwinding tables, for debuggers, and pass
 * spare arguments in registers, which a function that takes fewer ignores. */
#include "kmp_shim/microtask.h"

#include "libfj/base/fail.h"
#include "omp/events.h"
#include "omp/team.h"
#include "omp/thread_ids.h"

FJ_HIDDEN void fjkmp_call(int32_t *id, int32_t *index, void *const *arguments, size_t count,
                          fjkmp_microtask *microtask);

#define FUNCTION(instructions)                                                        \
    __asm__(".pushsection .text\n.p2align 4\n.globl fjkmp_call\n.hidden fjkmp_call\n" \
            ".type fjkmp_call, %function\nfjkmp_call:\n.cfi_startproc\n" instructions \
            ".cfi_endproc\n.size fjkmp_call, . - fjkmp_call\n.popsection")

#if defined(__x86_64__)
/* The frame pointer stays the caller's, which is where a tool is told that the runtime ends. */
FUNCTION("   push %rbx\n"
         "   .cfi_def_cfa_offset 16\n"
         "   .cfi_offset %rbx, -16\n"
         "   mov %rsp, %rbx\n"
         "   .cfi_def_cfa_register %rbx\n"
         "   mov %r8, %r11\n"
         "   cmp $4, %rcx\n"
         "   jbe 2f\n"
         "   test $1, %cl\n" /* keep the stack aligned to 16 bytes */
         "   jz 1f\n"
         "   push %rax\n"
         "1: dec %rcx\n"
         "   push (%rdx, %rcx, 8)\n"
         "   cmp $4, %rcx\n"
         "   ja 1b\n"
         "2: mov 24(%rdx), %r9\n"
         "   mov 16(%rdx), %r8\n"
         "   mov 8(%rdx), %rcx\n"
         "   mov (%rdx), %rdx\n"
         "   xor %eax, %eax\n"
         "   call *%r11\n"
         "   mov %rbx, %rsp\n"
         "   pop %rbx\n"
         "   .cfi_def_cfa %rsp, 8\n"
         "   .cfi_restore %rbx\n"
         "   ret\n");
#elif defined(__aarch64__)
FUNCTION("   stp x29, x30, [sp, -16]!\n"
         "   .cfi_def_cfa_offset 16\n"
         "   .cfi_offset x29, -16\n"
         "   .cfi_offset x30, -8\n"
         "   mov x29, sp\n"
         "   .cfi_def_cfa_register x29\n"
         "   mov x9, x4\n"
         "   tbz x3, 0, 2f\n" /* push in pairs, to keep the stack aligned */
         "   sub x3, x3, 1\n"
         "   ldr x10, [x2, x3, lsl 3]\n"
         "   str x10, [sp, -16]!\n"
         "   b 2f\n"
         "1: sub x3, x3, 2\n"
         "   add x10, x2, x3, lsl 3\n"
         "   ldp x10, x11, [x10]\n"
         "   stp x10, x11, [sp, -16]!\n"
         "2: cmp x3, 6\n"
         "   b.hi 1b\n"
         "   ldp x6, x7, [x2, 32]\n"
         "   ldp x4, x5, [x2, 16]\n"
         "   ldp x2, x3, [x2]\n"
         "   blr x9\n"
         "   mov sp, x29\n"
         "   ldp x29, x30, [sp], 16\n"
         "   .cfi_def_cfa sp, 0\n"
         "   .cfi_restore x29\n"
         "   .cfi_restore x30\n"
         "   ret\n");
#else
void fjkmp_call(int32_t *id, int32_t *index, void *const *arguments, size_t count,
                fjkmp_microtask *microtask)
{
    if (count > FJKMP_LEAST_ARGUMENTS)
        fj_fatal("on this processor, a region from clang may capture only %d variables",
                 FJKMP_LEAST_ARGUMENTS);
    ((void (*)(int32_t *, int32_t *, void *, void *, void *, void *, void *, void *))microtask)(
        id, index, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
        arguments[5]);
}
#endif

void fjkmp_invoke(fjkmp_microtask *microtask, void *const *arguments, size_t count)
{
    int32_t id = fjomp_thread_id(), index = (int32_t)fjomp_member()->worker.index;
    FJOMP_BODY();
    fjkmp_call(&id, &index, arguments, count, microtask);
}
