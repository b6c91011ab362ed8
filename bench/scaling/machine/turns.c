/* Fibers take turns on one real thread, in the order of their clocks. */
#include "bench/scaling/machine/machine.h"
#include "bench/scaling/meter.h"

#include <errno.h>

struct fiber fibers[MOST_THREADS], *self;
int fiber_count;
double deadline = NEVER;

/* Every live fiber but the running one, earliest first. A sleeper's clock reads its timeout. */
static struct fiber *heap[MOST_THREADS];
static int heap_size;

static void place(struct fiber *fiber, int index)
{
    heap[index] = fiber;
    fiber->heap_index = index;
}

static void sift(struct fiber *fiber, int index)
{
    for (; index && fiber->now < heap[(index - 1) / 2]->now; index = (index - 1) / 2)
        place(heap[(index - 1) / 2], index);
    for (int child; (child = 2 * index + 1) < heap_size; index = child) {
        child += child + 1 < heap_size && heap[child + 1]->now < heap[child]->now;
        if (fiber->now <= heap[child]->now)
            break;
        place(heap[child], index);
    }
    place(fiber, index);
}

enum { SAVED_REGISTERS = 6 };

#define IN_REGISTER __attribute__((unused))
__attribute__((naked, noipa)) static void switch_stacks(IN_REGISTER void **from,
                                                        IN_REGISTER void *to, IN_REGISTER void *tls)
{
    __asm__("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
            "mov %rsp, (%rdi); mov %rsi, %rsp; wrfsbase %rdx\n"
            "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");
}

static void check_awake(void)
{
    if (self->now >= NEVER)
        crash("deadlock: every thread sleeps");
}

/* Runs the earliest fiber, whose room in the heap goes to FILLER. */
static void run_earliest(struct fiber *filler)
{
    struct fiber *from = self;
    self = heap[0];
    sift(filler, 0);
    check_awake();
    switch_stacks(&from->stack, self->stack, self->tls);
}

void start_fiber(struct fiber *fiber, void *stack_top, void (*body)(void))
{
    void **top = (void **)((uintptr_t)stack_top & ~(uintptr_t)15);
    top[-1] = NULL; /* BODY's return address, at which a debugger stops */
    top[-2] = (void *)body;
    fiber->stack = top - 2 - SAVED_REGISTERS;
    sift(fiber, heap_size++);
}

void end_fiber(void)
{
    self->now = NEVER;
    run_earliest(heap[--heap_size]);
    __builtin_unreachable();
}

void catch_up(double slack)
{
    if (heap_size && heap[0]->now + slack < self->now)
        run_earliest(self);
    if (self->now > deadline && (!heap_size || heap[0]->now > deadline))
        machine_stop();
}

void spend(double ns)
{
    await_loads();
    self->now += ns;
    catch_up(0);
}

int sleep_on(const void *word, uint32_t value, double timeout)
{
    fence();
    spend(SYSCALL_NS);
    if (word && machine.chaotic)
        reveal_address(word);
    if (word && *(const uint32_t *)word != value)
        return EAGAIN;
    self->futex = word;
    self->now = timeout >= NEVER ? NEVER : self->now + timeout + TIMER_SLACK_NS;
    catch_up(0);
    check_awake();
    bool timed_out = self->futex;
    self->futex = NULL;
    return timed_out ? ETIMEDOUT : 0;
}

int rouse(const void *word, int most)
{
    int woken = 0, first = machine.chaotic ? (int)(roll() % fiber_count) : 0;
    for (int i = 0; i < fiber_count && woken < most; i++) {
        struct fiber *fiber = &fibers[first + i - (first + i < fiber_count ? 0 : fiber_count)];
        if (fiber->futex != word)
            continue;
        self->now += WAKE_EACH_NS;
        fiber->futex = NULL;
        fiber->now = self->now + WAKE_UP_NS;
        sift(fiber, fiber->heap_index);
        woken++;
    }
    return woken;
}

int wake(const void *word, int most)
{
    fence();
    spend(SYSCALL_NS / 2);
    return rouse(word, most);
}

/* What membarrier does. Adding the same to every running clock keeps the heap in order. */
void interrupt_all(void)
{
    enum { EACH_NS = 50 };
    for (int i = 0; i < heap_size; i++)
        if (heap[i]->now < NEVER)
            heap[i]->now += INTERRUPT_NS;
    for (int i = 0; machine.chaotic && i < fiber_count; i++)
        reveal_stores(&fibers[i]);
    spend(2 * INTERRUPT_NS + EACH_NS * fiber_count);
}
