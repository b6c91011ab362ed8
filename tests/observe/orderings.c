/* For ThreadSanitizer: a correct program for each construct that orders accesses. */
#include "tests/observe/stages.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

long grid[20][20];

/* Lets other threads take some of the tasks. */
static void add(long *to, long amount)
{
    *to += amount;
    sched_yield();
}

static long sum_of_cells(void)
{
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += cell[i];
    return sum;
}

SCENE(regions_and_barriers)
{
    for (int round = 0; round < 10; round++) {
        x = round;
#pragma omp parallel num_threads(omp_get_max_threads() - round % 2)
        for (int i = 0, me = omp_get_thread_num(); i < 3; i++) {
            cell[me] = x + i;
#pragma omp barrier
            EXPECT(cell[(me + 1) % omp_get_num_threads()] == x + i);
#pragma omp barrier
        }
        cell[1] = 0;
    }
}

SCENE(nested_regions)
{
    omp_set_max_active_levels(2);
#pragma omp parallel for num_threads(3) schedule(dynamic)
    for (int i = 0; i < 20; i++) {
        grid[i][0] = 1;
#pragma omp parallel for num_threads(3)
        for (int j = 1; j < 20; j++)
            grid[i][j] = grid[i][0];
        grid[i][0] = grid[i][19];
    }
}

static long fib(int n)
{
    long a, b;
    if (n < 2)
        return n;
#pragma omp task shared(a) final(n == 5) if (n != 8)
    a = fib(n - 1);
#pragma omp task shared(b) priority(n % 3)
    b = fib(n - 2);
#pragma omp taskwait
    return a + b;
}

SCENE(recursion)
{
    ONE_OF_TEAM
    EXPECT(fib(18) == 2584);
}

SCENE(task_memory_is_reused)
{
    ONE_OF_TEAM
    for (int i = 0; i < 1000; i++) {
        long small[20] = {i}, large[1000] = {i};
        omp_set_num_threads(i % 5 + 1);
#pragma omp task firstprivate(small)
        add(small, 1), omp_set_num_threads(2);
#pragma omp task firstprivate(large)
        add(large, 1);
    }
}

SCENE(taskgroups_and_orphans)
{
#pragma omp parallel
    {
#pragma omp master
        {
#pragma omp taskgroup
            for (int i = 0; i < N; i++)
#pragma omp task
#pragma omp task
                add(&cell[i], 1);
            EXPECT(sum_of_cells() == N);
        }
#pragma omp barrier
#pragma omp for
        for (int i = 0; i < N; i++)
#pragma omp task
#pragma omp task
            add(&cell[i], 1);
        EXPECT(sum_of_cells() == 2 * N);
    }
}

SCENE(dependences)
{
    omp_depend_t object;
#pragma omp depobj(object) depend(inout : x)
    ONE_OF_TEAM
    for (int round = 0; round < 30; round++) {
#pragma omp task depend(depobj : object)
        add(&x, 1);
        for (int i = 0; i < 10; i++) {
#pragma omp task depend(in : x) depend(out : cell[i])
            add(&cell[i], x);
#pragma omp task depend(in : cell[i]) depend(mutexinoutset : y)
            add(&y, cell[i]);
        }
        if (round % 3 == 0) {
#pragma omp taskwait depend(in : y)
            y++;
        } else if (round % 3 == 1) {
#pragma omp task if (0) depend(inout : x)
            x++;
        }
    }
}

SCENE(predecessor_ended_long_ago)
{
    ONE_OF_TEAM
    {
#pragma omp task depend(out : x)
        x++, reach(1);
        await(1);
        for (int i = 0; i < N; i++) {
#pragma omp task depend(out : cell[i])
            add(&cell[i], 1);
        }
#pragma omp task depend(in : x) if (0)
        EXPECT(x == 1);
    }
}

static void *fulfil(void *event)
{
    y++;
    omp_fulfill_event((omp_event_handle_t)event);
    return NULL;
}

SCENE(detached_tasks)
{
    ONE_OF_TEAM
    for (int i = 0; i < 20; i++) {
        omp_event_handle_t event;
#pragma omp task detach(event) depend(out : x) if (i % 4)
        {
            pthread_t thread;
            pthread_create(&thread, NULL, fulfil, (void *)event);
            pthread_detach(thread);
            x++;
        }
#pragma omp task depend(in : x) if (i % 3)
        EXPECT(x == y);
#pragma omp taskwait
        x++, y++;
    }
}

SCENE(taskloops)
{
    ONE_OF_TEAM
    for (int round = 1; round < 9; round += 2) {
#pragma omp taskloop grainsize(3)
        for (int i = 0; i < N; i++)
            add(&cell[i], 1);
#pragma omp taskloop nogroup num_tasks(50) lastprivate(x)
        for (int i = 0; i < N; i++)
            add(&cell[N - 1 - i], x = 1);
#pragma omp taskwait
        EXPECT(sum_of_cells() == (round + x) * N);
    }
}

SCENE(task_reductions)
{
    for (int round = 0; round < 3; round++) {
#pragma omp parallel reduction(task, + : y)
        {
#pragma omp task in_reduction(+ : y)
            add(&y, 1);
#pragma omp for reduction(task, + : x) schedule(dynamic)
            for (int i = 0; i < N; i++)
#pragma omp task in_reduction(+ : x)
                add(&x, 1);
#pragma omp single
#pragma omp taskloop reduction(+ : x) grainsize(2)
            for (int i = 0; i < N; i++)
                add(&x, 1);
        }
    }
    EXPECT(x == 6 * N && y == 3 * omp_get_max_threads());
}

SCENE(reductions_and_scans)
{
    long double wide = 0;
    long last = 0;
#pragma omp parallel
    for (int round = 0; round < 20; round++) {
#pragma omp for reduction(+ : wide, y) schedule(guided)
        for (int i = 0; i < N; i++)
            wide++, y++;
#pragma omp for reduction(inscan, + : x)
        for (int i = 0; i < N; i++) {
            x++;
#pragma omp scan inclusive(x)
            cell[i] = x;
        }
#pragma omp for lastprivate(conditional : last) schedule(dynamic)
        for (int i = 0; i < N; i++)
            if (i % 7 == 0)
                last = i;
    }
    EXPECT(wide == 20 * N && cell[N - 1] == y && last == 196);
}

SCENE(ordered_and_doacross)
{
    for (int schedule = omp_sched_static; schedule <= omp_sched_guided; schedule++) {
        omp_set_schedule(schedule, 2);
#pragma omp parallel
        {
#pragma omp for ordered schedule(runtime) nowait
            for (int i = 0; i < N; i++)
                if (i % 5) {
#pragma omp ordered
                    add(&x, 1);
                }
#pragma omp for ordered(2) schedule(runtime)
            for (int i = 1; i < 20; i++)
                for (int j = 1; j < 20; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
                    add(&grid[i][j], grid[i - 1][j] + grid[i][j - 1]);
#pragma omp ordered depend(source)
                }
        }
    }
}

static long own;
#pragma omp threadprivate(own)

SCENE(single_sections_and_copies)
{
    own = 3;
#pragma omp parallel copyin(own)
    for (int i = 0; i < 20; i++) {
        long value[30];
#pragma omp single copyprivate(value)
        value[29] = x += own;
        EXPECT(value[29] == 3 * (i + 1));
#pragma omp sections
        {
            add(&y, 1);
#pragma omp section
            add(cell, x);
        }
    }
}

static omp_lock_t lock;
static omp_nest_lock_t nest;

static void *take_locks(void *unused)
{
    for (int i = 0; i < 30; i++) {
#pragma omp critical
        add(&cell[0], 1);
#pragma omp critical(named)
        add(&cell[1], 1);
        if (!omp_test_lock(&lock))
            omp_set_lock(&lock);
        add(&cell[2], 1);
        omp_unset_lock(&lock);
    }
    return unused;
}

SCENE(locks)
{
    omp_init_lock(&lock);
    omp_init_nest_lock(&nest);
#pragma omp parallel
    {
        take_locks(NULL);
        omp_set_nest_lock(&nest);
        omp_test_nest_lock(&nest);
        omp_unset_nest_lock(&nest);
        add(&x, 1);
        omp_unset_nest_lock(&nest);
    }
}

static void in_two_threads(void *(*body)(void *))
{
    pthread_t thread;
    pthread_create(&thread, NULL, body, NULL);
    body(NULL);
    pthread_join(thread, NULL);
}

SCENE(locks_with_no_team)
{
    omp_init_lock(&lock);
    in_two_threads(take_locks);
}

static void *recurse(void *unused)
{
    recursion();
    return unused;
}

SCENE(application_threads)
{
    for (int i = 0; i < 2; i++)
        in_two_threads(recurse);
    omp_pause_resource_all(omp_pause_soft);
}

static pthread_key_t farewell;
static _Atomic long leaver;

/* Member 2 exits, and the members on both sides of it never finish doing so. */
static void take_leave(void *number)
{
    if ((long)number == 2)
        leaver = syscall(SYS_gettid);
    else
        pause();
}

static void *open_a_team(void *unused)
{
#pragma omp parallel num_threads(4)
    pthread_setspecific(farewell, (void *)(long)omp_get_thread_num());
    return unused;
}

SCENE(exit_while_workers_run_their_destructors)
{
    pthread_t thread;
    pthread_key_create(&farewell, take_leave);
    pthread_create(&thread, NULL, open_a_team, NULL);
    pthread_join(thread, NULL);
    while (!leaver || syscall(SYS_tgkill, getpid(), leaver, 0) == 0)
        sched_yield();
}

SCENE(allocators)
{
    omp_alloctrait_t traits[] = {{omp_atk_pool_size, 1 << 20}, {omp_atk_alignment, 64}};
    omp_allocator_handle_t pool = omp_init_allocator(omp_default_mem_space, 2, traits);
#pragma omp parallel allocate(pool : x) firstprivate(x)
    for (int i = 0; i < 30; i++) {
        long *memory = omp_calloc(8, sizeof *memory, pool);
        add(memory, x++);
#pragma omp task
        {
            memory = omp_realloc(memory, 200, pool, pool);
            add(memory, 1);
            omp_free(memory, pool);
        }
    }
    omp_destroy_allocator(pool);
}

SCENE(target_regions)
{
    long total = 0, step[40] = {1};
    ONE_OF_TEAM
    {
        for (int i = 0; i < 30; i++) {
#pragma omp target nowait map(total) firstprivate(step) depend(inout : total)
#pragma omp teams distribute parallel for reduction(+ : total) num_threads(2)
            for (int j = 0; j < 10; j++)
                total += step[0];
        }
#pragma omp target update from(total) depend(in : total)
        EXPECT(total == 300);
    }
}

SCENE(cancellation)
{
#pragma omp parallel
    {
#pragma omp single
        {
#pragma omp taskgroup
            for (int i = 0; i < N; i++)
#pragma omp task depend(inout : x)
            {
                add(&x, 1);
#pragma omp cancel taskgroup if (i == 20)
            }
            x++;
        }
        cell[omp_get_thread_num()] = x;
#pragma omp cancel parallel if (omp_get_thread_num() == 1)
#pragma omp barrier
    }
    x = sum_of_cells();
}

/* A discarded task does not wait for its event, which nobody would fulfil. */
SCENE(cancelled_detached_task)
{
    ONE_OF_TEAM
    {
        omp_event_handle_t event = 0;
#pragma omp taskgroup
        {
#pragma omp task depend(out : x)
            {
                await(1);
                x++;
#pragma omp cancel taskgroup
            }
#pragma omp task depend(in : x) detach(event)
            EXPECT(!event);
            reach(1);
        }
        x++;
    }
}
