/* The cost of a task, by clause, when a loop makes them. */
#define GROUP "tasks"
#include "bench/kernels/openmp.h"

KERNEL(one_producer, 400000, "empty tasks from one thread")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
#pragma omp task
        tally(i);
    }
}

KERNEL(all_producers, 3000000, "empty tasks from every thread")
{
#pragma omp parallel for
    for (long i = 0; i < size; i++) {
#pragma omp task
        tally(i);
    }
}

KERNEL(taskwait, 100000, "one task, then taskwait")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
        uint64_t result = 0;
#pragma omp task shared(result)
        result = mix(i);
#pragma omp taskwait
        tally(result);
    }
}

KERNEL(taskgroup, 15000, "taskgroups of eight tasks")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
        uint64_t results[8] = {0};
#pragma omp taskgroup
        for (int j = 0; j < 8; j++) {
#pragma omp task shared(results)
            results[j] = spin(50, i + j);
        }
        tally_bytes(results, sizeof results);
    }
}

KERNEL(if0, 6000000, "tasks with if(0)")
{
#pragma omp parallel for
    for (long i = 0; i < size; i++) {
#pragma omp task if (0)
        tally(i);
    }
}

KERNEL(untied, 400000, "untied, mergeable tasks")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
#pragma omp task untied mergeable
        tally(i);
    }
}

KERNEL(taskyield, 150000, "tasks that yield")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
#pragma omp task
        {
            uint64_t value = spin(50, i);
#pragma omp taskyield
            work(50, value);
        }
    }
}

KERNEL(priority, 100000, "tasks of eight priorities")
{
    require_setting("OMP_MAX_TASK_PRIORITY", "7");
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
#pragma omp task priority(mix(i) % 8)
        work(50, i);
    }
}

KERNEL(detach, 5000, "batches of eight detached tasks, fulfilled by other tasks")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
        for (int j = 0; j < 8; j++) {
            omp_event_handle_t event = 0;
#pragma omp task detach(event)
            tally(i ^ j);
#pragma omp task
            omp_fulfill_event(event);
        }
#pragma omp taskwait
    }
}

KERNEL(reduction, 200000, "tasks that join a task reduction")
{
    uint64_t sum = 0;
#pragma omp parallel
#pragma omp single
#pragma omp taskgroup task_reduction(+ : sum)
    for (long i = 0; i < size; i++) {
#pragma omp task in_reduction(+ : sum)
        sum += mix(i);
    }
    tally(sum);
}

KERNEL(critical, 100000, "tasks that end in a critical section")
{
    uint64_t sum = 0;
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
#pragma omp task
        {
            uint64_t value = spin(200, i);
#pragma omp critical
            sum += value;
        }
    }
    tally(sum);
}

KERNEL(mixed_lengths, 50000, "tiny tasks with one in 500 of 500 µs, from one construct")
{
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
#pragma omp task
        work(mix(i) % 500 ? 20 : 500000, i);
    }
}

KERNEL(tiny_then_long, 4, "20,000 tiny tasks and then 16 of 1 ms, from one construct")
{
#pragma omp parallel
#pragma omp single
    for (long round = 0; round < size; round++) {
        for (long i = 0; i < 20016; i++) {
#pragma omp task
            work(i < 20000 ? 20 : 1000000, round + i);
        }
#pragma omp taskwait
    }
}

KERNEL(capture_256B, 400000, "tasks that copy a structure of 256 bytes")
{
    struct {
        uint64_t words[32];
    } block = {{0}};
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
        block.words[i % 32] = i;
#pragma omp task firstprivate(block)
        tally(block.words[mix(i) % 32]);
    }
}

static void copy_arrays(long size, long length)
{
    uint64_t words[length];
    for (long i = 0; i < length; i++)
        words[i] = 0;
#pragma omp parallel
#pragma omp single
    for (long i = 0; i < size; i++) {
        words[i % length] = i;
#pragma omp task firstprivate(words)
        tally(words[mix(i) % length]);
    }
}

KERNEL(capture_4kB, 100000, "tasks that copy a variable-length array of 4 kB")
{
    copy_arrays(size, 512);
}

KERNEL(capture_64kB, 30000, "tasks that copy a variable-length array of 64 kB")
{
    copy_arrays(size, 8192);
}
